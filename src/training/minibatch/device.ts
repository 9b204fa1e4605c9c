import { InputError } from '../../core/errors.ts';
import type { OpenEngine } from '../../engine/batch.ts';
import { wasmEngine } from '../../engine/f32/engine.ts';
import type { Recipe } from '../../options/fit.ts';
import type { Context } from '../trainer.ts';

/** The mini-batch engine of a run: on the run's threads, or on the GPU. */
export const engineOpener =
  ({ device }: Recipe, { pool }: Context): OpenEngine =>
  async (setup) => {
    const onCpu = () => wasmEngine(setup, pool);
    if (device !== 'gpu') return onCpu();
    if (!pool.platform) throw new InputError('A GPU comes from the platform, and this pool has none. Give it one.');
    const { webgpuEngine } = await import('../../engine/gpu/engine.ts');
    const { withCpuFallback } = await import('../../engine/gpu/cpu-fallback.ts');
    return withCpuFallback(await webgpuEngine(setup, await pool.platform.gpuAdapter()), onCpu);
  };
