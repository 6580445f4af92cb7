import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ArgumentsOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { connectionOptions } from '@handfast/bus';
import { BUS_SERVICES, LOGS, tapStreamOf } from '@handfast/contracts';
import { freePort, startNats, startPostgres } from '@handfast/local-servers';
import { connect, type NatsConnection } from '@nats-io/transport-node';
import pg from 'pg';
import { request } from 'undici';
import type { Sandbox, Server } from '../sandbox.ts';
import { inCheckout, type Route, type Target } from './target.ts';

export const BIN = inCheckout('bin/handfast.js');

/** A decision and an outcome. */
export const RECORDS_PER_CALL = 2;
const CATCH_UP_TIMEOUT_MS = 60_000;

type Routes = typeof ROUTES;

/** Handfast with its default settings, on the Postgres and NATS that `up` would start. */
export class Gateway {
  private constructor(
    private readonly sandbox: Sandbox,
    readonly publicUrl: string,
    /** How a command finds it. */
    readonly env: { HANDFAST_URL: string; HANDFAST_TOKEN: string },
    private readonly database: pg.Client,
    private readonly nats: NatsConnection,
    /** Ends the gateway's processes, and starts others on the same data. */
    readonly restart: () => Promise<void>,
  ) {}

  static async start(sandbox: Sandbox, processes: 1 | 6 = 1): Promise<Gateway> {
    const data = await sandbox.folder();
    const [postgres, bus] = [await startPostgres(data), await startNats(data)];
    sandbox.defer(() => Promise.all([postgres.stop(), bus.stop()]));
    const [port, adminPort] = [`${await freePort()}`, `${await freePort()}`];
    const [publicUrl, adminUrl] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${adminPort}`];
    const token = randomBytes(32).toString('hex');
    const env = {
      DATABASE_URL: postgres.url,
      NATS_URL: bus.url,
      HANDFAST_ADMIN_TOKEN: token,
      HANDFAST_MASTER_KEY: randomBytes(32).toString('hex'),
      HANDFAST_PUBLIC_URL: publicUrl,
      HANDFAST_HOST: '127.0.0.1',
      HANDFAST_PORT: port,
      HANDFAST_ADMIN_PORT: adminPort,
      HANDFAST_RUNTIME_ALLOW_LIST: 'loopback',
    };

    const servers: Server[] = [];
    for (const name of processes === 1 ? [] : BUS_SERVICES) {
      const monitor = `${await freePort()}`;
      servers.push({
        name,
        command: [BIN, 'serve', name],
        env: { ...env, HANDFAST_MONITOR_HOST: '127.0.0.1', HANDFAST_MONITOR_PORT: monitor },
        readyUrl: `http://127.0.0.1:${monitor}/readyz`,
      });
    }
    const up = ['up', '--data', data, '--port', port, '--admin-port', adminPort];
    servers.push({
      name: processes === 1 ? 'handfast' : 'ingress',
      command: [BIN, ...(processes === 1 ? up : ['serve', 'ingress'])],
      env,
      readyUrl: `${adminUrl}/readyz`,
    });
    const stops: (() => Promise<void>)[] = [];
    const restart = async (): Promise<void> => {
      await Promise.all(stops.splice(0).map((stop) => stop()));
      stops.push(...(await Promise.all(servers.map((server) => sandbox.serve(server)))));
    };
    await restart();

    const database = new pg.Client(postgres.url);
    await database.connect();
    const nats = await connect(connectionOptions(bus.url, 'bench'));
    sandbox.defer(() => Promise.all([database.end(), nats.close()]));
    const found = { HANDFAST_URL: adminUrl, HANDFAST_TOKEN: token };
    return new Gateway(sandbox, publicUrl, found, database, nats, restart);
  }

  /** For the routes that have no parameter in their path. */
  async call<Name extends keyof Routes>(
    name: Name,
    input: ArgumentsOf<Routes[Name]>,
  ): Promise<OutputOf<Routes[Name]>> {
    this.sandbox.signal.throwIfAborted();
    const { method, path } = ROUTES[name];
    const { statusCode, body } = await request(this.env.HANDFAST_URL + path, {
      method,
      headers: {
        authorization: `Bearer ${this.env.HANDFAST_TOKEN}`,
        'content-type': 'application/json',
      },
      ...(method === 'GET' ? { query: input } : { body: JSON.stringify(input) }),
    });
    if (statusCode !== 200) throw new Error(`${name} failed: ${await body.text()}`);
    return (await body.json()) as OutputOf<Routes[Name]>;
  }

  async pair(agent: string, peer: string, policy?: string): Promise<Route> {
    const { invitation } = await this.call('proposeConnection', { agent, peer, policy });
    const { bearer } = await this.call('acceptInvitation', { invitation });
    return { path: `/id/${agent}/a2a`, headers: { authorization: `Bearer ${bearer}` } };
  }

  /** Puts the agent behind one connection. */
  async pairEcho(agentUrl: string, policy?: string): Promise<Route> {
    await this.call('addAgent', { name: 'echo', upstream: new URL(agentUrl).origin });
    await this.call('addAgent', { name: 'caller' });
    return this.pair('echo', 'caller', policy);
  }

  async targetOf(name: string, agentUrl: string, routes?: Route[]): Promise<Target> {
    routes ??= [await this.pairEcho(agentUrl)];
    let due = await this.settle();
    const catchUp = async (calls: number): Promise<void> => {
      due += calls * RECORDS_PER_CALL;
      const missing = due - (await this.settle());
      if (missing > 0) throw new Error(`The ledger lacks ${missing} records of answered calls.`);
    };
    return { name, url: this.publicUrl, routes, catchUp };
  }

  /** Adds a caller of an agent that is here already. */
  async callerOf(agent: string, name: string): Promise<Target> {
    await this.call('addAgent', { name });
    return this.targetOf(name, this.publicUrl, [await this.pair(agent, name)]);
  }

  async memoryMb(): Promise<number> {
    const metrics = await (await request(`${this.env.HANDFAST_URL}/metrics`)).body.text();
    return Number(/^handfast_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 1e6;
  }

  storedBytes(): Promise<number> {
    return this.numberOf('select pg_database_size(current_database()) as number');
  }

  /** A statement outside a transaction counts as one. */
  transactions(): Promise<number> {
    return this.numberOf('select sum(xact_commit + xact_rollback) as number from pg_stat_database');
  }

  async sql(text: string, values: unknown[]): Promise<void> {
    await this.database.query(text, values);
  }

  private async numberOf(query: string): Promise<number> {
    return Number((await this.database.query<{ number: string }>(query)).rows[0]?.number);
  }

  /** Waits until all is sealed and relayed, and gives the number of records. */
  async settle(): Promise<number> {
    const [newest] = (await this.call('listRecords', { limit: 1 })).items;
    if (newest) await this.assertSealed(newest.id);
    const deadline = Date.now() + CATCH_UP_TIMEOUT_MS;
    for (const log of LOGS) {
      const head = await this.numberOf(`select position as number from ${log}.log_head`);
      while ((await this.relayedOf(tapStreamOf(log))) < head) {
        if (Date.now() > deadline) throw new Error(`The relay of ${log} has fallen behind.`);
        await sleep(10);
      }
    }
    return (newest?.index ?? -1) + 1;
  }

  private async assertSealed(recordId: string): Promise<void> {
    const url = this.env.HANDFAST_URL + ROUTES.proveRecord.path.replace('{id}', recordId);
    const { statusCode, body } = await request(url, {
      headers: { authorization: `Bearer ${this.env.HANDFAST_TOKEN}` },
    });
    const text = await body.text();
    if (statusCode !== 200) throw new Error(`The newest record is not sealed: ${text}`);
  }

  private async relayedOf(stream: string): Promise<number> {
    const info = await this.nats.request(`$JS.API.STREAM.INFO.${stream}`);
    return info.json<{ state?: { last_seq: number } }>().state?.last_seq ?? 0;
  }
}
