import { setFlagsFromString } from 'node:v8';
import { assumeFeatures } from '../wasm/features.ts';

/** Sets the runtime up for our kernels. Only the owner of a process may, and before any kernel is compiled. */
export function tuneRuntime(): void {
  const major = Number.parseInt(process.versions.node, 10);
  if (major < 22) {
    setFlagsFromString('--experimental-wasm-relaxed-simd');
    // With no middle tier, the optimiser would spend a core of a short fit on JavaScript that only calls kernels.
    setFlagsFromString('--interrupt-budget=500000');
    setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
    setFlagsFromString('--max-inlined-bytecode-size=60');
  }
  // Experimental, so only where the kernel tests have passed under it.
  if (major === 24 && process.arch === 'x64') {
    setFlagsFromString('--experimental-wasm-revectorize');
    assumeFeatures({ wideVectors: true });
  }
}
