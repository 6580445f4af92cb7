import { connectionOptions } from '@handfast/bus';
import { LOGS, tapStreamOf } from '@handfast/contracts';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import type { Pairing } from '../support/admin.ts';
import type { exportOf } from '../support/evidence.ts';
import { rpc } from '../support/rpc.ts';
import type { Call, Tap, TaskView } from './compare.ts';
import { viewOf } from './load.ts';
import { NATS_NODES } from './nats-cluster.ts';
import type { Site } from './site.ts';
import { patiently } from '../support/until.ts';

/** One that never ends is left for the comparison to find. */
export async function awaitEndOfTasks({ api }: Site) {
  const openIn = async (state: string) => (await api(`/v1/tasks?state=${state}`)).items.length;
  await patiently(async () => (await openIn('submitted')) + (await openIn('working')) === 0);
}

/** The tasks that callers were told of, as they can read them now. */
export async function readTasks(pairing: Pairing, calls: Call[]) {
  const ours = calls.filter(({ connectionId }) => connectionId === pairing.connectionId);
  const ids = ours.flatMap(({ told }) => told[0]?.id ?? []);
  const tasks: TaskView[] = [];
  while (ids.length > 0) {
    const asked = ids.splice(0, 100).map((id) => rpc(pairing, 'GetTask', { id }));
    for (const { status, result, error } of await Promise.all(asked)) {
      if (status === 503) throw new Error(error.message);
      if (result) tasks.push(viewOf(result));
    }
  }
  return tasks;
}

/** What an auditor finds in an export, and what the offline checks say of it. */
export async function readLedger({ text, verify, replay }: Awaited<ReturnType<typeof exportOf>>) {
  const [verified, replayed] = await Promise.all([verify(), replay()]);
  const lines = (await text())
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const ofKind = (kind: string) => lines.filter(({ record }) => record?.kind === kind);
  return {
    records: lines.filter(({ record }) => record).length,
    verifies: verified.status === 0,
    decisions: ofKind('decision').length,
    reproduced: replayed.reproduced ?? 0,
    allows: ofKind('decision')
      .filter(({ record }) => record.data.decision === 'allow')
      .map(({ record, content }) => ({
        text: content.inputs.call.content.text,
        taskId: record.data.taskId,
      })),
    outcomes: ofKind('outcome').map(({ record: { data } }) => ({
      taskId: data.taskId,
      state: data.state.replace('TASK_STATE_', ''),
      reason: data.reason,
    })),
  };
}

/** Every event of every log, from Postgres. */
export async function readEvents({ api }: Site) {
  const events: any[] = [];
  for (let query = 'since=2000-01-01T00:00:00Z'; ;) {
    const { items, more, next_cursor: cursor } = await api(`/v1/events?${query}`);
    events.push(...items);
    if (!more) return events;
    query = `cursor=${cursor}`;
  }
}

/** Each log beside its stream, once that has caught up on every node. */
export async function readTaps({ natsUrl }: Site, events: any[]) {
  const nats = await connect(connectionOptions(natsUrl, 'chaos'));
  const manager = await jetstreamManager(nats, { checkAPI: false });

  async function read(log: (typeof LOGS)[number]): Promise<Tap> {
    const stream = tapStreamOf(log);
    const logged = events.filter(({ source }) => source === `/handfast/${log}`).map(({ id }) => id);
    const tap: Tap = { log, logged, tapped: [], copies: 0 };
    async function attempt() {
      const { state, cluster } = await manager.streams.info(stream);
      tap.copies = 1 + (cluster?.replicas ?? []).filter(({ current }) => current).length;
      if (state.last_seq < logged.length || tap.copies < NATS_NODES) return false;
      const consumer = await manager.jetstream().consumers.get(stream);
      const messages = await consumer.fetch({ max_messages: logged.length });
      tap.tapped = [];
      for await (const message of messages) tap.tapped.push(message.json<any>().id);
      return tap.tapped.length === logged.length;
    }
    // JetStream answers nothing while it elects its leaders.
    await patiently(() => attempt().catch(() => false));
    return tap;
  }
  return Promise.all(LOGS.map(read)).finally(() => nats.close());
}
