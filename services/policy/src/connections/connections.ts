import { type ConnectionToken, encodeBearer } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { openSecretOf, type PolicyEvent, sealSecretOf } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { EventLog, lockInTurn } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import {
  type Connection,
  connectionNotFound,
  type Countersigned,
  type Offered,
  streamOf,
} from './connection.ts';
import { type Command, connectionDecider } from './decider.ts';
import { tokenDigestOf } from './digests.ts';
import { isFrozen } from './freezes.ts';
import type { ConnectionTables } from './tables.ts';

export type Step = Command & { connectionId: string };
export type Accept = Extract<Step, { type: 'accept' }>;

/** The actor of what the other party of a connection did. */
export const PARTNER = 'partner';

/** The actor of what the gateway renews, or accepts, because an owner has said `renew: auto`. */
export const RENEWAL = 'renewal';

const MAX_ATTEMPTS = 5;

/** Under a freeze, a new connection begins suspended, and only an admin can resume one. */
const startsCalls = (step: Step): boolean =>
  step.type === 'accept' || step.type === 'thaw' || (step.type === 'resume' && !step.isAdmin);

const frozen = (connectionId: string): HandfastError =>
  new HandfastError(
    'frozen',
    `A party to ${connectionId} is frozen, and only an admin can lift that.`,
  );

/** The connections' streams, and the bearers that are sealed in them. */
@Injectable()
export class Connections {
  private readonly listeners: ((changed: Connection) => void)[] = [];

  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
  ) {}

  /** Of the changes that this replica commits. */
  onChange(listener: (changed: Connection) => void): void {
    this.listeners.push(listener);
  }

  find(connectionId: string): Promise<Connection | null> {
    return this.log.load(streamOf(connectionId), connectionDecider);
  }

  async get(connectionId: string): Promise<Connection> {
    const connection = await this.find(connectionId);
    if (!connection) throw connectionNotFound(connectionId);
    return connection;
  }

  /** Commits all of the steps or none, and gives the connection of the first. */
  async execute(actor: string | null, first: Step, ...others: Step[]): Promise<Connection> {
    const run = (step: Step, tx?: Kysely<ConnectionTables>): Promise<Connection> =>
      this.log.execute(streamOf(step.connectionId), connectionDecider, step, { actor, tx });
    const isConditional = first.type === 'accept' && first.ifEarlier !== undefined;
    if (others.length === 0 && !startsCalls(first)) return this.tell(await run(first));
    for (let attempt = 1; ; attempt += 1) {
      try {
        const connection = await this.db.transaction().execute(async (tx) => {
          if (isConditional) await this.assertEarlier(tx, first.offered, first.ifEarlier);
          let result = await run(first, tx);
          for (const step of others) await run(step, tx);
          // The steps hold the log, so no freeze can be committed unseen.
          for (const step of [first, ...others].filter(startsCalls)) {
            const { type, connectionId } = step;
            if (!(await isFrozen(tx, connectionId))) continue;
            if (type !== 'accept') throw frozen(connectionId);
            const suspended = await run({ type: 'freeze', connectionId }, tx);
            if (step === first) result = suspended;
          }
          return result;
        });
        this.log.announce();
        return this.tell(connection);
      } catch (error) {
        if (!hasCode(error, 'version_conflict') || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  /** Changes a connection, and with it the other direction if they share a bearer. */
  async change(actor: string | null, step: Step): Promise<Connection> {
    return this.execute(actor, step, ...(await this.twinStepsOf(step)));
  }

  async twinStepsOf(step: Step): Promise<Step[]> {
    const { twin } = await this.get(step.connectionId);
    return twin ? [{ ...step, connectionId: twin }] : [];
  }

  /** What is kept of a verified token. */
  async seal(id: string, token: ConnectionToken, countersigner: string): Promise<Countersigned> {
    const secret = encodeBearer(token);
    const { sealed } = await this.bus.call(sealSecretOf('bearer'), { id, secret });
    const tokenDigest = tokenDigestOf(token.sigs, token.issuer, countersigner);
    return { countersigner, tokenDigest, sealedBearer: sealed };
  }

  /** For the gateway's own use. Showing it to anyone is the command `disclose`. */
  async bearerOf(id: string): Promise<string | undefined> {
    const { sealedBearer: sealed } = await this.get(id);
    return sealed && (await this.bus.call(openSecretOf('bearer'), { id, sealed })).secret;
  }

  private tell(changed: Connection): Connection {
    for (const listener of this.listeners) listener(changed);
    return changed;
  }

  /** The lock lasts until the commit, so of two that expect one count, on any replicas, one fails. */
  private async assertEarlier(
    tx: Kysely<ConnectionTables>,
    { terms: { subject, audience }, agreement }: Offered,
    expected: number | undefined,
  ): Promise<void> {
    await lockInTurn(tx, sql`array[hashtext(${`connections ${subject} ${audience}`})]`);
    const { count } = await tx
      .selectFrom('connections')
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where((eb) => eb.and({ subject, audience }))
      .where('countersigner', 'is not', null)
      // Those from agreements are counted apart, so that a first call upsets no operator's count.
      .where('agreement', agreement ? 'is not' : 'is', null)
      .executeTakeFirstOrThrow();
    if (count === expected) return;
    const message = `The connections on which ${audience} calls ${subject} have changed. Read them again.`;
    throw new HandfastError('connection_exists', message);
  }
}
