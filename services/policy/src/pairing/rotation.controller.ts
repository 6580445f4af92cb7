import { Handles } from '@handfast/bus';
import { type ReplyOf, type RequestOf, RotateConnection } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { awaitLapseOfAllows } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { type Connection, wrongState } from '../connections/connection.ts';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { isPartnersGrant } from '../connections/signatories.ts';
import { hasPartnerHost, viewOf } from '../connections/view.ts';
import { OwnKeys } from '../renewal/own-keys.ts';
import { Renewals } from '../renewal/renewals.ts';
import { Leaks, type Rotated } from './leaks.ts';

type Rotation = RequestOf<typeof RotateConnection>;

function assertRotatable(connection: Connection, overlapSeconds: number): void {
  const { connection_id: id, subject, expires } = connection.terms;
  if (connection.status === 'revoked' || connection.status === 'proposed')
    throw wrongState(connection);
  if (connection.kind === 'local')
    throw new HandfastError('connection_state', `The connection ${id} has no bearer of its own.`);
  if (Date.parse(expires) <= Date.now())
    throw new HandfastError('connection_state', `${id} has expired, and its bearer with it.`);
  if (isPartnersGrant(connection) && overlapSeconds > 0)
    throw new HandfastError('not_permitted', `Only the owner of ${subject} can give an overlap.`);
}

@Controller()
export class RotationController {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly renewals: Renewals,
    private readonly ownKeys: OwnKeys,
    private readonly leaks: Leaks,
  ) {}

  /** The old bearer has stopped when this returns, unless it was given an overlap. */
  @Handles(RotateConnection)
  async rotate(rotation: Rotation): Promise<ReplyOf<typeof RotateConnection>> {
    const { connectionId, delivery } = await this.replaceBearer(rotation).catch(
      (error: unknown) => {
        // A renewal may have been committed first.
        if (!hasCode(error, 'connection_state')) throw error;
        return this.replaceBearer(rotation);
      },
    );
    const next = await this.connections.get(connectionId);
    const isCallerHere = next.kind === 'hosted' || isPartnersGrant(next);
    const isShown = isCallerHere && !rotation.withholdsBearer;
    if (isShown) await this.connections.execute(rotation.actor, { type: 'disclose', connectionId });
    const bearer = (isShown && (await this.connections.bearerOf(connectionId))) || null;
    const invitation =
      isCallerHere || delivery?.delivered ? null : await this.renewals.invitationOf(next);
    return { ...viewOf(next), bearer, invitation, delivery };
  }

  private async replaceBearer({ connectionId, overlapSeconds, actor }: Rotation): Promise<Rotated> {
    const old = await this.lines.newestOf(connectionId);
    assertRotatable(old, overlapSeconds);
    // A renewal is no way out, since it leaves the old bearer its streams and push configs.
    await this.ownKeys.assertNoHolder(old, 'Revoke it, and pair again.');
    if (isPartnersGrant(old)) return this.leaks.report(old, actor);
    const again = { actor, expires: old.terms.expires, overlapSeconds };
    const next = await this.renewals.signAgain(old, {
      ...again,
      retires: true,
      keepsSuspension: true,
    });
    const [delivery] = await Promise.all([
      hasPartnerHost(next) ? this.renewals.send(next) : null,
      awaitLapseOfAllows(),
    ]);
    return { connectionId: next.terms.connection_id, delivery };
  }
}
