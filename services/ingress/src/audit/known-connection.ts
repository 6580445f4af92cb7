import type { Bus } from '@handfast/bus';
import { GetConnection } from '@handfast/contracts';

/** A mistyped id must not read as a connection on which nothing happened. */
export async function assertKnown(bus: Bus, connectionId: string | undefined): Promise<void> {
  if (connectionId !== undefined) await bus.call(GetConnection, { connectionId });
}
