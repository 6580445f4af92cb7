import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Pairing } from '../support/admin.ts';
import { messageOf, stateOf } from '../support/rpc.ts';
import type { SdkAgent } from '../support/sdk-agent.ts';
import { clientOf } from './client.ts';
import type { Call, Revoke, TaskView } from './compare.ts';
import type { Random } from './random.ts';
import type { Exchange } from './resumption.ts';
import type { Site } from './site.ts';

const WORK_MS = 500;
const POLL_MS = 200;
/** During an outage, this many seconds' worth of calls pile up before the callers hold back. */
const BACKLOG_S = 10;

const QUICK = { isSlow: false, returnImmediately: false, copies: 1 };
const KINDS = [
  QUICK,
  QUICK,
  QUICK,
  { ...QUICK, returnImmediately: true },
  { ...QUICK, isSlow: true },
  { ...QUICK, isSlow: true, returnImmediately: true },
  // An impatient caller repeats its message while the first is still open.
  { ...QUICK, isSlow: true, copies: 2 },
];

export type Load = ReturnType<typeof startLoad>;

export function viewOf(task: any): TaskView {
  const { parts = [] } = task.artifacts?.[0] ?? task.status.message ?? {};
  return { id: task.id, state: stateOf(task), reply: parts[0]?.text };
}

/** Starts `rate` calls a second, whether or not earlier ones have been answered. */
export function startLoad(site: Site, agent: SdkAgent, random: Random, rate: number) {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const client = clientOf(site, stopping.signal);
  /** Calls are spread over these. */
  const pairings = new Set<Pairing>();
  const exchanges: Exchange[] = [];
  const calls: Call[] = [];
  const revokes: Revoke[] = [];
  const errors: string[] = [];
  const holds = new Set<string>();
  let open = 0;

  async function timed(workMs: number, work: (exchange: Exchange) => Promise<unknown>) {
    const exchange: Exchange = { startedAt: performance.now(), workMs, failures: [] };
    exchanges.push(exchange);
    open += 1;
    await work(exchange).catch((error) => stopping.signal.aborted || errors.push(`${error}`));
    open -= 1;
    exchange.endedAt = performance.now();
  }

  async function sendAndFollow(exchange: Exchange, pairing: Pairing, call: Call, params: object) {
    let answer = await client.call(exchange, pairing, 'SendMessage', params);
    for (;;) {
      const task = answer.result?.task ?? answer.result;
      if (!task && ![401, 403].includes(answer.status)) {
        throw new Error(`"${call.text}" got ${answer.status}: ${answer.error.message}`);
      }
      // The task in which a send is refused is not stored, and belongs to no connection.
      call.refused ||= !task?.metadata.connection_id;
      if (!task?.metadata.connection_id) return;
      const view = viewOf(task);
      call.told.push(view);
      if (!['SUBMITTED', 'WORKING'].includes(view.state)) return;
      await delay(POLL_MS);
      answer = await client.call(exchange, pairing, 'GetTask', { id: task.id });
    }
  }

  function startCall() {
    const { isSlow, returnImmediately, copies } = random.pick(KINDS);
    const pairing = random.pick([...pairings]);
    const text = `${isSlow ? 'hold' : 'call'} ${calls.length}`;
    const call: Call = { text, connectionId: pairing.connectionId, told: [], refused: false };
    calls.push(call);
    if (isSlow) holds.add(text);
    const params = { message: messageOf(text), configuration: { returnImmediately } };
    void timed(isSlow ? WORK_MS : 0, (exchange) =>
      Promise.all(
        Array.from({ length: copies }, () => sendAndFollow(exchange, pairing, call, params)),
      ),
    );
  }

  async function operate(exchange: Exchange, path: string, method?: string) {
    const { status, error } = await client.admin(exchange, path, method);
    if (status !== 200) throw new Error(`${path} got ${status}: ${error.message}`);
  }

  const whenRoom = (start: () => void) => () =>
    pairings.size > 0 && open < rate * BACKLOG_S && start();
  // The ledger answers this once it has caught up with every log, so it needs all six services.
  const audit = () => void timed(0, (exchange) => operate(exchange, '/v1/audit/records?limit=1'));
  const timers = [setInterval(whenRoom(startCall), 1000 / rate), setInterval(whenRoom(audit), 500)];

  const agentTimer = setInterval(() => {
    for (const text of holds) {
      if (!agent.isHolding(text)) continue;
      holds.delete(text);
      setTimeout(() => agent.release(text), WORK_MS);
    }
  }, 25);

  return {
    pairings,
    exchanges,
    calls,
    revokes,
    errors,
    isIdle: () => open === 0,
    revoke: ({ connectionId }: Pairing) =>
      timed(0, async (exchange) => {
        await operate(exchange, `/v1/connections/${connectionId}/revoke`, 'POST');
        revokes.push({ connectionId, returnedAt: Date.now() });
      }),
    stop() {
      [...timers, agentTimer].forEach(clearInterval);
      stopping.abort();
    },
  };
}
