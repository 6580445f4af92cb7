import { pgBouncerMissing, startPgBouncer } from '@handfast/testing/pgbouncer';
import type { Fault } from './fault.ts';
import { heavyNeighbour } from './heavy-neighbour.ts';
import type { Load } from './load.ts';
import type { Random } from './random.ts';
import { revokeInHandshake, revokeSends, revokeStreams } from './revokes.ts';
import { SERVICES, type Site } from './site.ts';
import { retried, until } from '../support/until.ts';

/** Waits until an outage has cost the clients several attempts. */
async function beFelt({ exchanges }: Load) {
  const from = exchanges.length;
  await until(
    'the outage is felt',
    () => exchanges.slice(from).filter(({ failures }) => failures.length > 0).length >= 10,
  );
}

const kill = (service: string): Fault => ({
  name: `kill ${service}`,
  async inflict({ site, random }) {
    const replicas = site.replicasOf(service);
    await Promise.all(replicas.map(({ serving }) => serving));
    const [victim, since] = [random.pick(replicas), performance.now()];
    await victim.end('SIGKILL');
    // The next fault waits for this start if it needs to.
    return { since, mend: () => void victim.start() };
  },
});

const killNatsNode: Fault = {
  name: 'kill a NATS node',
  async inflict({ site, random }) {
    await site.allServing();
    const [victim, since] = [random.pick(site.nats), performance.now()];
    await victim.kill();
    return { since, mend: victim.start };
  },
};

/** As when its machine is lost: no connection is closed, and nothing more is heard. */
const freezeNatsNode: Fault = {
  name: 'freeze a NATS node',
  async inflict({ site, random }) {
    await site.allServing();
    const victim = random.pick(site.nats);
    victim.signal('SIGSTOP');
    return { since: performance.now(), mend: () => victim.signal('SIGCONT') };
  },
};

const restartPostgres: Fault = {
  name: 'restart Postgres',
  async inflict({ site, load }) {
    await site.allServing();
    await site.postgres.crash();
    await beFelt(load);
    await site.postgres.start();
    return { since: performance.now() };
  },
};

/** As when a firewall forgets them, or the address has moved to another machine. */
const silencePostgres: Fault = {
  name: 'silence Postgres sessions',
  async inflict({ site }) {
    await site.allServing();
    site.postgres.proxy.silence();
    return { since: performance.now() };
  },
};

/** As after a failover: the sessions that are open cannot write, and new ones can. */
const demotePostgres: Fault = {
  name: 'leave sessions read-only',
  async inflict({ site, load }) {
    await site.allServing();
    const session = await site.postgres.session();
    await session.query('alter role handfast set default_transaction_read_only = on');
    site.postgres.proxy.cut();
    await beFelt(load);
    await session.query('alter role handfast reset default_transaction_read_only');
    await session.end();
    return { since: performance.now() };
  },
};

/** The site must not notice a process that is set up wrongly, which must say why it ends. */
async function beRefused(site: Site, overrides: Record<string, string>, reason: RegExp) {
  const started = site.launch(['identity', 'policy', 'ledger'], overrides);
  await started.printed(/"Serving\."/).catch(() => {});
  const { status, stderr } = await started.end('SIGKILL');
  if (status !== 1 || !reason.test(stderr)) site.surprises.push(`It was not refused: ${stderr}`);
  return {};
}

const startSecondGateway: Fault = {
  name: 'start a second gateway',
  inflict({ site }) {
    const { href } = new URL('staging', site.postgres.proxy.url);
    return beRefused(site, { DATABASE_URL: href }, /Another gateway/);
  },
};

const startBehindPooler: Fault = {
  name: 'start behind PgBouncer',
  async inflict({ site }) {
    const pooler = await startPgBouncer(site.postgres.proxy.url, { pool_mode: 'transaction' });
    return beRefused(site, { DATABASE_URL: pooler.url }, /PgBouncer/).finally(pooler.stop);
  },
};

const wipeNats: Fault = {
  name: 'wipe NATS',
  async inflict({ site, load }) {
    await site.allServing();
    await Promise.all(site.nats.map((node) => node.kill().then(node.wipe)));
    await beFelt(load);
    await Promise.all(site.nats.map((node) => node.start()));
    return { since: performance.now() };
  },
};

/**
 * A lock of ours stops the revoke in mid-transaction and shows which replica has it. That one is
 * frozen, holding the policy log's head, with decisions in hand that it will finish when thawed.
 */
const freezePolicy: Fault = {
  name: 'freeze policy in a revoke',
  async inflict({ site, load, callee }) {
    await site.allServing();
    // Calls under a quota are decided in transactions, which then queue for the log's head.
    const obligations = [{ type: 'rate_limit', params: { max: 10_000, window: 'hour' } }];
    const doomed = await retried(() => site.connect(callee, { obligations }));
    const { connectionId } = doomed;
    const answered = () =>
      load.calls.filter((call) => call.connectionId === connectionId && call.told.length > 0);
    load.pairings.add(doomed);
    await until('the connection is in use', () => answered().length >= 5);

    const session = await site.postgres.session();
    await session.query('begin');
    await session.query('select from policy.connections where id = $1 for update', [connectionId]);
    const revoking = load.revoke(doomed);
    const { application_name: holder } = await until('the revoke is under way', async () => {
      await session.query('select pg_stat_clear_snapshot()');
      const { rows } = await session.query(`select application_name from pg_stat_activity
        where pg_backend_pid() = any(pg_blocking_pids(pid))`);
      return rows[0];
    });
    const [victim] = site.replicas.filter(({ name }) => name === holder);
    victim.signal('SIGSTOP');
    const since = performance.now();
    await session.end();

    async function mend() {
      await revoking;
      victim.signal('SIGCONT');
      const from = load.calls.length;
      await until(
        'more calls are refused',
        () => load.calls.slice(from).filter(({ refused }) => refused).length >= 5,
      );
      load.pairings.delete(doomed);
    }
    return { since, mend };
  },
};

const roll: Fault = {
  name: 'roll every service',
  async inflict({ site }) {
    await site.allServing();
    // More starts at once would starve a small machine.
    const rolls = [SERVICES.slice(0, 3), SERVICES.slice(3)].map(async (services) => {
      for (const replica of services.flatMap(site.replicasOf)) {
        await replica.end('SIGTERM');
        await replica.start();
      }
    });
    await Promise.all(rolls);
    return {};
  },
};

/** Each failure of a part, once. The kills come together, so that their restarts overlap. */
export function roundOf(random: Random): Fault[] {
  const others = [killNatsNode, freezeNatsNode, restartPostgres, wipeNats, freezePolicy, roll];
  return [
    ...random.shuffled(SERVICES).map(kill),
    ...random.shuffled(others),
    silencePostgres,
    demotePostgres,
  ];
}

/** What operators and callers do to a site whose parts all work. Chance has no part in these. */
export const STRAINS = [
  startSecondGateway,
  ...(pgBouncerMissing ? [] : [startBehindPooler]),
  revokeInHandshake,
  revokeSends,
  revokeStreams,
  heavyNeighbour,
];
