import { InputError } from '../core/errors.ts';

const WAY_OUT = 'or use --device cpu. See docs/gpu.md.';

/** Bundlers cannot follow a name in a variable, and so do not fail where the package is absent. */
const PACKAGE: string = 'webgpu';

/** Dawn lives only as long as this object does. With no work pending, it does not hold the process. */
let gpu: GPU | undefined;

/** An adapter from Dawn, through the optional `webgpu` package. */
export async function dawnAdapter(): Promise<GPUAdapter> {
  const { create }: typeof import('webgpu') = await import(/* webpackIgnore: true */ /* @vite-ignore */ PACKAGE).catch(
    (error: NodeJS.ErrnoException) => {
      throw new InputError(
        error.code === 'ERR_MODULE_NOT_FOUND'
          ? `--device gpu needs the webgpu package. Install it beside tightfit (npm install webgpu), ${WAY_OUT}`
          : `The webgpu package does not load here (${error.message}). Reinstall it, ${WAY_OUT}`,
      );
    },
  );
  gpu ??= create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter)
    throw new InputError(
      `--device gpu found no GPU. Install its driver (on Linux also the Vulkan loader, libvulkan1), ${WAY_OUT}`,
    );
  return adapter;
}
