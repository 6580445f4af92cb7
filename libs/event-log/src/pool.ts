import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { endBackends, ownBackend, workingBackends } from './backends.ts';
import { assertOwnSession } from './poolers.ts';
import { applySettings, type SessionSettings } from './session-settings.ts';
import { hangUp, inSideSession, PROMPT_MS, promptly } from './side-session.ts';
import { queryOf } from './statements.ts';

const POOL_SIZE = 8;
/** A connection that lies unused is not known to work, and a new one costs little this seldom. */
const UNUSED_MS = 21_000;
/** After this much silence in a query, the server is asked whether it is working on it. */
const QUIET_MS = 2_000;
/** For an answer that the server has only just sent. */
const ON_ITS_WAY_MS = 1_000;
/** While the whole server is read-only, connections are replaced no more often than this. */
const REPLACE_EVERY_MS = 1_000;

const READ_ONLY = '25006';
/** pg gives this no code. `ssl-modes.int.test.ts` pins it. */
const NO_TLS = 'The server does not support SSL connections';

/** 28000 is given where `pg_hba.conf` has no line for a connection with TLS, or for one without. */
const isOfTransport = ({ message, code = '' }: NodeJS.ErrnoException): boolean =>
  message === NO_TLS || /^(28000|EPROTO|ERR_SSL_)/.test(code);

interface Session {
  client: pg.PoolClient;
  socket: Socket;
  backend: string;
  isLent: boolean;
  /** It is ended when it is given back. */
  isRetired: boolean;
  /** The query in flight, with when the server was last known to be working on it. */
  query?: { knownAt: number };
}

export interface PoolOptions {
  config: pg.ClientConfig;
  /** In place of the config's URL, for a server that turns TLS down. */
  fallbackUrl?: string;
  settings: SessionSettings;
  /** How long a query may be silent while the server cannot be asked about it. */
  patienceMs: number;
}

/**
 * pg's pool, which also gets rid of connections that are open but of no use: those that have gone
 * silent, and those to a server that has become read-only. A slow query is told from a silent
 * connection by asking the server, so neither has to wait for a timeout that suits the other.
 */
export class Pool implements PostgresPool {
  private readonly pool: pg.Pool;
  private readonly config: pg.ClientConfig;
  private readonly sessions = new Map<pg.ClientBase, Session>();
  private readonly quiet = new Set<Session>();
  private isInquiring = false;
  private poolerCheck: Promise<void> | undefined;
  private replacedAt = -Infinity;

  constructor(private readonly options: PoolOptions) {
    this.config = { ...options.config, connectionTimeoutMillis: PROMPT_MS, keepAlive: true };
    const { config } = this;
    this.pool = new pg.Pool({
      ...config,
      // pg's pool would keep the URL that it began with.
      Client: class extends pg.Client {
        constructor() {
          super(config);
        }
      },
      max: POOL_SIZE,
      idleTimeoutMillis: UNUSED_MS,
      // oxlint-disable-next-line typescript/no-misused-promises -- pg awaits it, though its types do not say so
      onConnect: (client) => this.adopt(client as pg.PoolClient),
    });
    // A broken connection also fails the query that uses it, which is where it is reported.
    this.pool.on('error', () => {});
  }

  async connect(): Promise<PostgresPoolClient> {
    const client = await this.open();
    const session = this.sessions.get(client);
    if (!session || session.isRetired) {
      client.release(true);
      return this.connect();
    }
    session.isLent = true;
    return this.loanOf(session);
  }

  end(): Promise<void> {
    return this.pool.end();
  }

  /** Keeps to whichever of its two URLs last worked, so that a connection is seldom made twice. */
  private async open(): Promise<pg.PoolClient> {
    const { config, fallbackUrl } = this.options;
    const tried = this.config.connectionString;
    try {
      return await this.pool.connect();
    } catch (error) {
      if (!fallbackUrl || !isOfTransport(error as Error)) throw error;
      this.config.connectionString = tried === fallbackUrl ? config.connectionString : fallbackUrl;
      return this.pool.connect().catch((second: Error) => {
        this.config.connectionString = config.connectionString;
        throw second.message === NO_TLS ? error : second;
      });
    }
  }

  private async adopt(client: pg.PoolClient): Promise<void> {
    client.on('error', () => {});
    const backend = await promptly(client, async () => {
      // With no connection left, what answers at the address may have been replaced.
      if (this.sessions.size === 0) {
        this.poolerCheck ??= assertOwnSession(client, this.config);
        await this.poolerCheck.finally(() => (this.poolerCheck = undefined));
      }
      await applySettings(client, this.options.settings);
      return ownBackend(client);
    });
    // pg has no other way to tell a silent connection, or to cut one. `pool.int.test.ts` pins it.
    const socket = client.connection.stream as Socket;
    const session: Session = { client, socket, backend, isLent: false, isRetired: false };
    this.sessions.set(client, session);
    client.once('end', () => this.sessions.delete(client));
    socket.setTimeout(QUIET_MS).on('timeout', () => this.onQuiet(session));
  }

  /**
   * Kysely is lent this, not pg's client, since it cannot name a statement. Short of streaming and
   * cancelling, it calls only these two. `statements.int.test.ts` pins that.
   */
  private loanOf(session: Session): PostgresPoolClient {
    const query = async (text: string, values: unknown[]): Promise<pg.QueryResult> => {
      session.query = { knownAt: performance.now() };
      try {
        return await session.client.query(queryOf(text), values);
      } catch (error) {
        if (error instanceof pg.DatabaseError && error.code === READ_ONLY) this.onReadOnly();
        throw error;
      } finally {
        session.query = undefined;
      }
    };
    const release = (isBroken?: boolean): void => {
      session.isLent = false;
      session.client.release(isBroken || session.isRetired);
    };
    return { query, release } as unknown as PostgresPoolClient;
  }

  /** After a failover the old server may go on answering, while new connections reach the new one. */
  private onReadOnly(): void {
    if (performance.now() - this.replacedAt < REPLACE_EVERY_MS) return;
    this.replacedAt = performance.now();
    for (const session of this.sessions.values()) session.isRetired = true;
  }

  private onQuiet(session: Session): void {
    if (session.socket.writableEnded) return hangUp(session.client);
    if (!session.query) return;
    session.socket.setTimeout(QUIET_MS);
    this.quiet.add(session);
    if (!this.isInquiring) void this.inquire();
  }

  private async inquire(): Promise<void> {
    this.isInquiring = true;
    const cases = [...this.quiet].map((session) => {
      const { query, socket } = session;
      return { session, query, bytesRead: socket.bytesRead };
    });
    this.quiet.clear();
    const stillSilent = (): Session[] =>
      cases
        .filter(({ session, query }) => query && session.query === query)
        .filter(({ session, bytesRead }) => session.socket.bytesRead === bytesRead)
        .map(({ session }) => session);
    try {
      await inSideSession(this.config, (witness) => this.judge(witness, stillSilent));
    } catch {
      const since = performance.now() - this.options.patienceMs;
      this.abandon(stillSilent().filter(({ query }) => query && query.knownAt < since));
    }
    this.isInquiring = false;
    if (this.quiet.size > 0) void this.inquire();
  }

  private async judge(witness: pg.Client, stillSilent: () => Session[]): Promise<void> {
    const working = await workingBackends(witness);
    const isWorking = ({ backend }: Session): boolean => working.includes(backend);
    for (const { query } of stillSilent().filter(isWorking)) {
      if (query) query.knownAt = performance.now();
    }
    if (stillSilent().every(isWorking)) return;

    await delay(ON_ITS_WAY_MS);
    const lost = this.abandon(stillSilent().filter((session) => !isWorking(session)));
    // The server has not heard of their end, and would keep their locks and their places.
    await endBackends(
      witness,
      lost.map(({ backend }) => backend),
    );
  }

  /** The idle ones go too. They are likely to be as dead, and each would take as long to find out. */
  private abandon(silent: Session[]): Session[] {
    if (silent.length === 0) return [];
    const lost = [...this.sessions.values()].filter((one) => !one.isLent || silent.includes(one));
    for (const session of this.sessions.values()) session.isRetired = true;
    for (const { socket } of lost) socket.destroy(new Error('The connection has gone silent'));
    return lost;
  }
}
