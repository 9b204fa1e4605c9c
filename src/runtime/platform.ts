import { features } from '../wasm/features.ts';

/** One end of a link between two threads. */
export interface Port<Sent, Received> {
  send(message: Sent): void;
  onMessage(listener: (message: Received) => void): void;
}

export interface Thread<Sent, Received> extends Port<Sent, Received> {
  onFailure(listener: (error: Error) => void): void;
  end(): void;
}

/** What Node and browsers provide in different ways. */
export interface Platform {
  readonly cores: number;
  /** The runtime and processor, as a model file records them. */
  readonly name: string;
  /** Starts a thread that runs `serveTasks`. */
  spawn<Sent, Received>(): Thread<Sent, Received>;
  /** A fresh WebGPU adapter. Rejects with what to install if there is none. */
  gpuAdapter(): Promise<GPUAdapter>;
}

/** The runtime, processor and kernel features, on which the last digits of a result depend. */
export const kernelsOf = (platform: Platform): string =>
  [platform.name, ...Object.entries(features()).flatMap(([name, on]) => (on ? [name] : []))].join(', ');
