import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, HandfastError } from '@handfast/errors';
import type { Environment } from '@handfast/service';
import type { ServiceName } from './services.ts';

export type StartReport = { failure?: { code: ErrorCode; message: string } };

/**
 * With V8's default of 48 MB, calls in flight are copied by collection after collection. The size
 * can be set for a new thread, but not for one that is running, so the services get a thread.
 */
const YOUNG_GENERATION_MB = 192;

/** Begins to load services at once, and starts them when it is given their settings. */
export class ServiceHost {
  private readonly thread: Worker;
  private readonly ended: Promise<unknown>;

  constructor(names: ServiceName[]) {
    this.thread = new Worker(new URL('../host-thread.js', import.meta.url), {
      workerData: names,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    // An uncaught error there rejects this, and so ends the process as it would have here.
    this.ended = once(this.thread, 'exit');
  }

  async start(environment: Environment): Promise<{ stop(): Promise<void> }> {
    this.thread.postMessage({ ...environment });
    const [{ failure }] = (await once(this.thread, 'message')) as [StartReport];
    if (failure) throw new HandfastError(failure.code, failure.message);
    return {
      stop: async () => {
        this.thread.postMessage('stop');
        await this.ended;
      },
    };
  }
}
