import type { Dispatcher } from 'undici';

/** With this much unread, the sender is made to wait. */
const HIGH_WATER_BYTES = 256 * 1024;

export type Flow = Pick<Dispatcher.DispatchController, 'pause' | 'resume' | 'abort'>;

/** An answer's body. Unlike a Node stream, it gives all that arrived before it reports a break. */
export class Inflow {
  private chunks: Buffer[] = [];
  private size = 0;
  private outcome: { error?: Error } | undefined;
  private flow: Flow | undefined;
  private wake = (): void => {};

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size >= HIGH_WATER_BYTES) this.flow?.pause();
    this.wake();
  }

  end(error?: Error): void {
    this.outcome ??= { error };
    this.wake();
  }

  /** Each step gives whatever has arrived since the last. Leaving early hangs up. */
  read(flow: Flow): AsyncIterable<Buffer> {
    this.flow = flow;
    return this.steps(flow);
  }

  private async *steps(flow: Flow): AsyncGenerator<Buffer> {
    try {
      while (this.size > 0 || !this.outcome) {
        if (this.size === 0) {
          await new Promise<void>((resolve) => (this.wake = resolve));
          continue;
        }
        const arrived = Buffer.concat(this.chunks);
        [this.chunks, this.size] = [[], 0];
        if (!this.outcome) flow.resume();
        yield arrived;
      }
      if (this.outcome.error) throw this.outcome.error;
    } finally {
      if (!this.outcome) flow.abort(new Error('The reader has left.'));
    }
  }
}
