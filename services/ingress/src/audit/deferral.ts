import type { Bus } from '@handfast/bus';
import { DeferErasures } from '@handfast/contracts';

/** Covers the time between closing an export and reading it, and a replica that dies. */
const LEASE_MS = 30_000;

export interface Deferral {
  /** Leaves the lease to run out, or to be taken up by the reading. */
  leave(): void;
  end(): Promise<void>;
}

/** Keeps retention from erasing inputs while `actor` exports. */
export async function deferErasures(bus: Bus, actor: string): Promise<Deferral> {
  const defer = (forMs: number): Promise<unknown> => bus.call(DeferErasures, { id: actor, forMs });
  await defer(LEASE_MS);
  // If the lease is lost, the export at worst fails and asks to be made again.
  const renewal = setInterval(() => void defer(LEASE_MS).catch(() => {}), LEASE_MS / 6).unref();
  return {
    leave: () => clearInterval(renewal),
    async end() {
      clearInterval(renewal);
      await defer(0).catch(() => {});
    },
  };
}
