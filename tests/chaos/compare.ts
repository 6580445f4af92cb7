import { isDeepStrictEqual } from 'node:util';

export interface TaskView {
  id: string;
  state: string;
  reply?: string;
}

/** One message, however often it was sent. No two have the same text. */
export interface Call {
  text: string;
  connectionId: string;
  /** Every answer that showed its task. */
  told: TaskView[];
  refused: boolean;
}

export interface Revoke {
  connectionId: string;
  returnedAt: number;
}

export interface Tap {
  log: string;
  /** The ids of the events in Postgres, and in JetStream. */
  logged: string[];
  tapped: string[];
  /** The nodes whose copy is up to date. */
  copies: number;
}

/** What a fault has counted, of which there must be none. */
export interface Harm {
  /** Those that reached the agent after a revoke had returned. */
  lateMessages?: number;
  /** Those still open at the agent a second after it had. */
  openCalls?: number;
  /** Attempts that failed beside a heavy neighbour. */
  othersRefused?: number;
}

export interface Observed {
  calls: Call[];
  /** The tasks that callers can read at the end. */
  readable: TaskView[];
  /** The text of each message that the agent received. */
  delivered: string[];
  /** When each task was committed, with a replica's claim to deliver it. */
  claims: { taskId: string; connectionId: string; at: number }[];
  revokes: Revoke[];
  ledger: {
    allows: { text: string; taskId: string }[];
    outcomes: { taskId: string; state: string; reason: string | null }[];
    verifies: boolean;
    decisions: number;
    reproduced: number;
  };
  taps: Tap[];
  /** `resumeMs` is null if service did not resume. */
  faults: { name: string; resumeMs: number | null; harm?: Harm }[];
  /** Answers that are neither a result nor retryable, and processes that ended unasked. */
  surprises: string[];
}

interface Limits {
  resumeWithinMs: number;
  copies: number;
}

const isOver = ({ state }: TaskView) => !['SUBMITTED', 'WORKING'].includes(state);

function repeatsIn(items: string[]) {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(item).size);
}

/** For each promise, what breaks it. */
export function compare(observed: Observed, limits: Limits): Record<string, string[]> {
  const { calls, delivered, claims, revokes, ledger, taps, faults } = observed;
  const readable = new Map(observed.readable.map((task) => [task.id, task]));
  const outcomes = new Map(ledger.outcomes.map((outcome) => [outcome.taskId, outcome]));
  const allowed = new Map(ledger.allows.map(({ text, taskId }) => [text, taskId]));
  const revokedAt = new Map(revokes.map((revoke) => [revoke.connectionId, revoke.returnedAt]));
  const claimed = new Set(claims.map(({ taskId }) => taskId));
  const received = new Set(delivered);
  const deliveredTasks = new Set(delivered.map((text) => allowed.get(text)));

  /** The token of a revoked connection reads nothing, so there the logs alone must show it. */
  const isKept = ({ connectionId }: Call, { id }: TaskView) =>
    claimed.has(id) && (revokedAt.has(connectionId) || readable.has(id));
  const stands = (task: TaskView) =>
    task.state === outcomes.get(task.id)?.state &&
    isDeepStrictEqual(task, readable.get(task.id) ?? task);
  const isAnswerTo = ({ text }: Call, { reply }: TaskView) =>
    received.has(text) && reply?.endsWith(`: ${text}`);
  const callsWhere = (isWrong: (call: Call, task: TaskView) => boolean) =>
    calls.filter((call) => call.told.some((task) => isWrong(call, task))).map(({ text }) => text);
  const faultsWith = (kind: keyof Harm) =>
    faults.flatMap(({ name, harm }) => (harm?.[kind] ? `${name}: ${harm[kind]}` : []));

  return {
    'No acknowledged task is lost': callsWhere((call, task) => !isKept(call, task)),
    'Every task ends': [...claimed].filter((id) => !outcomes.has(id)),
    'No task ends twice': repeatsIn(ledger.outcomes.map(({ taskId }) => taskId)),
    'An outcome that a caller was told stands': callsWhere(
      (_, task) => isOver(task) && !stands(task),
    ),
    "A completed task has the agent's answer": callsWhere(
      (call, task) => task.state === 'COMPLETED' && !isAnswerTo(call, task),
    ),
    'No delivery lacks a record': delivered.filter((text) => !allowed.has(text)),
    'No message is delivered twice': repeatsIn(delivered),
    'No message is allowed twice': repeatsIn(ledger.allows.map(({ text }) => text)),
    'No delivery is claimed after a revoke returned': claims
      .filter(({ connectionId, at }) => at > (revokedAt.get(connectionId) ?? Infinity))
      .map(({ taskId }) => taskId)
      .filter((taskId) => deliveredTasks.has(taskId)),
    'No message arrives after a revoke returned': faultsWith('lateMessages'),
    'Running calls end within a second of a revoke': faultsWith('openCalls'),
    'Nobody else is refused for a heavy neighbour': faultsWith('othersRefused'),
    'An outage is never a denial': calls
      .filter(({ connectionId }) => !revokedAt.has(connectionId))
      .filter(
        ({ refused, told }) => refused || told.some(({ state }) => /REJECTED|CANCELED/.test(state)),
      )
      .map(({ text }) => text),
    'A task fails only where its outcome is unknown': ledger.outcomes
      .filter(({ state, reason }) => state === 'FAILED' && reason !== 'outcome_unknown')
      .map(({ taskId, reason }) => `${taskId}: ${reason}`),
    'The export verifies': ledger.verifies ? [] : ['It does not.'],
    'The export replays':
      ledger.reproduced === ledger.decisions ? [] : [`${ledger.reproduced} of ${ledger.decisions}`],
    'Each tap holds its log, on every node': taps
      .filter((tap) => tap.copies < limits.copies || !isDeepStrictEqual(tap.tapped, tap.logged))
      .map(
        (tap) => `${tap.log}: ${tap.tapped.length} of ${tap.logged.length}, ${tap.copies} copies`,
      ),
    'Service resumes in time': faults
      .filter(({ resumeMs }) => resumeMs === null || resumeMs > limits.resumeWithinMs)
      .map(({ name, resumeMs }) => `${name}: ${resumeMs === null ? 'never' : `${resumeMs} ms`}`),
    'Nothing else goes wrong': observed.surprises,
  };
}

export const brokenIn = (checks: Record<string, string[]>) =>
  Object.fromEntries(Object.entries(checks).filter(([, cases]) => cases.length > 0));
