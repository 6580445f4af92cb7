import { Bus } from '@handfast/bus';
import { type Connection as ConnectionView, ListOwnKeyHolders } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import type { Connection } from '../connections/connection.ts';

type Parties = Pick<ConnectionView, 'kind' | 'subject' | 'audience' | 'partner'>;

/** Well within the time that the request for a view has, so that a slow identity does not fail it. */
const FOR_A_VIEW = { ...ListOwnKeyHolders, timeoutMs: 3_000 };

/** Its agents here, for whose owners a renewal is signed. Nobody signs a local connection. */
const signersOf = ({ kind, subject, audience, partner }: Parties): string[] =>
  kind === 'local' ? [] : [subject, audience].filter((did) => did !== partner);

/** Finds a connection's agents whose owners keep their own keys, so that the gateway cannot sign. */
@Injectable()
export class OwnKeys {
  constructor(private readonly bus: Bus) {}

  private async holdersOf({
    kind,
    terms,
    partner,
  }: Connection): Promise<{ did: string; name: string }[]> {
    const dids = signersOf({ ...terms, kind, partner });
    if (dids.length === 0) return [];
    const { holders } = await this.bus.call(ListOwnKeyHolders, { dids });
    return dids.flatMap((did) => holders.filter((holder) => holder.did === did));
  }

  async assertNoHolder(connection: Connection, advice: string): Promise<void> {
    const [holder] = await this.holdersOf(connection);
    if (!holder) return;
    const message = `The owner of ${holder.name} holds its own key, so the gateway cannot sign for it.`;
    throw new HandfastError('signature_required', `${message} ${advice}`);
  }

  /** One request serves them all. While identity is away, they go without `ownKeyHolders`. */
  async withHolders(views: ConnectionView[]): Promise<ConnectionView[]> {
    const holders = await this.knownAmong([...new Set(views.flatMap(signersOf))]);
    return views.map((view) => {
      const signers = signersOf(view);
      if (!holders && signers.length > 0) return view;
      const ownKeyHolders = signers.filter((did) => holders?.has(did));
      return { ...view, ownKeyHolders, renewsAt: ownKeyHolders.length > 0 ? null : view.renewsAt };
    });
  }

  private async knownAmong(dids: string[]): Promise<Set<string> | undefined> {
    if (dids.length === 0) return new Set();
    try {
      const { holders } = await this.bus.call(FOR_A_VIEW, { dids });
      return new Set(holders.map(({ did }) => did));
    } catch (error) {
      if (hasCode(error, 'unavailable')) return undefined;
      throw error;
    }
  }
}
