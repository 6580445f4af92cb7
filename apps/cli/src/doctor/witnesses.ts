import type { Page, WatchedLog, Witness } from '@handfast/contracts';
import { formatTime } from '../output/text.ts';
import { examine, type Finding, type Reporter } from './findings.ts';

/** Twice the longest interval. With the interval off, nothing fails and nothing is cosigned. */
const STALE_AFTER_MS = 2 * 86_400_000;

function reportWitnesses(witnesses: Witness[], { pass, warn }: Reporter): void {
  for (const { name, problem } of witnesses)
    if (problem) warn(`The witness ${name} is not cosigning this ledger. ${problem}`);
  const latest = witnesses
    .flatMap(({ problem, cosignedAt }) => (problem === null && cosignedAt) || [])
    .sort()
    .at(-1);
  if (latest && Date.now() - Date.parse(latest) < STALE_AFTER_MS)
    return pass(`A witness cosigned this ledger at ${formatTime(latest)}.`);
  const remedy =
    witnesses.length === 0
      ? 'Pair with another Handfast, or run `handfast witness add`.'
      : 'See `handfast witness list`, and HANDFAST_WITNESS_INTERVAL.';
  warn(`Nobody cosigns this ledger, so a rewrite would not show. ${remedy}`);
}

function reportLog({ origin, status, problem }: WatchedLog, { warn }: Reporter): void {
  if (status === 'consistent') return;
  const evidence = status === 'silent' ? '' : '`handfast witness evidence` prints the evidence.';
  const sentences = [`The log ${origin} is ${status}.`, problem, evidence];
  warn(sentences.filter(Boolean).join(' '));
}

/**
 * Nothing here fails, since another's word must not stop a deployment. It says nothing if it cannot
 * ask: not every role may, and other checks tell of a service that is down.
 */
export function examineWitnessing(
  witnesses: Promise<Page<Witness>>,
  logs: Promise<Page<WatchedLog>>,
): Promise<Finding[]> {
  return examine('witnesses', async (report) => {
    const lists = await Promise.all([witnesses, logs]).catch(() => undefined);
    if (!lists) return;
    reportWitnesses(lists[0].items, report);
    for (const log of lists[1].items) reportLog(log, report);
  });
}
