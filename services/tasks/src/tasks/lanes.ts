import { Pace } from '@handfast/batch';
import { HandfastError } from '@handfast/errors';

/** In place of a connection's id, for a send that ingress could not put down to one. */
export const STRANGERS = '';

/** Anything smaller is read with its batch, and without a turn. */
export const LARGE_BYTES = 256 * 1024;
/** Half of what the bus waits. An answer that came later would be held for nobody. */
const READ_PATIENCE_MS = 5_000;

/** Where each connection's work waits, so that none fills the commit queue or the thread. */
export class Lanes {
  private readonly pace = new Pace((caller) => caller === STRANGERS);

  /** `job` must not ask for another turn, which would wait for this one. */
  async run<Result>(
    connectionId: string,
    bytes: number,
    job: () => Promise<Result>,
  ): Promise<Result> {
    const end = await this.pace.turn(connectionId, bytes);
    return job().finally(end);
  }

  read<Result>(connectionId: string, bytes: number, load: () => Promise<Result>): Promise<Result> {
    if (bytes < LARGE_BYTES) {
      this.pace.see(connectionId);
      return load();
    }
    const deadline = performance.now() + READ_PATIENCE_MS;
    return this.run(connectionId, bytes, async () => {
      if (performance.now() < deadline) return load();
      throw new HandfastError('unavailable', 'Too much is being read on this connection.');
    });
  }
}
