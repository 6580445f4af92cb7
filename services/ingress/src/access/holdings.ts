import type { Bus } from '@handfast/bus';
import { type Connection, GetConnection, ListOwnedAgents } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { References } from '../identities/references.ts';

type Parties = Pick<Connection, 'subject' | 'audience' | 'kind' | 'partner'>;

/** The hosted agent whose owner enforces the terms: the callee or, if that is elsewhere, the caller. */
export function keeperOf({ subject, audience, partner }: Parties): string {
  return partner === subject ? audience : subject;
}

/** The agents of some owners. Each check throws `not_permitted`. */
export class Holdings {
  private constructor(
    readonly bus: Bus,
    readonly owners: string[],
    readonly dids: string[],
  ) {}

  static async of(bus: Bus, owners: string[]): Promise<Holdings> {
    const dids = owners.length > 0 ? (await bus.call(ListOwnedAgents, { owners })).dids : [];
    return new Holdings(bus, owners, dids);
  }

  assertAny(...dids: (string | null)[]): void {
    if (dids.some((did) => did !== null && this.dids.includes(did))) return;
    const message = `This is not for an agent of ${this.owners.join(' or ')} to see or do.`;
    throw new HandfastError('not_permitted', message);
  }

  async assertAgent(reference: string): Promise<void> {
    this.assertAny(await new References(this.bus).didOf(reference));
  }

  /** Any one of them will do. A name that nobody has is refused as one that is another's. */
  async assertAnyNamed(...references: string[]): Promise<void> {
    const find = new References(this.bus);
    this.assertAny(...(await Promise.all(references.map((one) => find.didOrAsGiven(one)))));
  }

  /** By default, either party will do. */
  async assertConnection(
    connectionId: string | null | undefined,
    partyOf?: (connection: Parties) => string,
  ): Promise<void> {
    if (!connectionId) return this.assertAny();
    const found = await this.bus.call(GetConnection, { connectionId });
    this.assertAny(...(partyOf ? [partyOf(found)] : [found.subject, found.audience]));
  }
}
