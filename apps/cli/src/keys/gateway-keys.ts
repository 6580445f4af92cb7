import type { OutputOf, ROUTES } from '@handfast/admin-api';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { formatTime } from '../output/text.ts';

type Report = OutputOf<typeof ROUTES.rotateAllKeys>;

export async function rotateGatewayKeys(
  overlapSeconds: number | undefined,
  command: Command,
): Promise<void> {
  await printResult(command, await call('rotateGatewayKeys', { overlapSeconds }), ({ keys }) =>
    columns([
      ['KEY', 'SIGNS FROM', 'EARLIER KEYS RETIRE'],
      ...keys.map((key) => [key.kid, formatTime(key.signsFrom), formatTime(key.previousRetiresAt)]),
    ]),
  );
}

function countsOf(keys: Report['rotated']): string[] {
  const kinds = [...new Set(keys.map(({ kind }) => kind))];
  return columns(
    kinds.map((one) => ['', one, `${keys.filter(({ kind }) => kind === one).length}`]),
  );
}

function remediesOf(replace: Report['replace']): string[] {
  return [...new Set(replace.map(({ remedy }) => remedy))].flatMap((remedy) => [
    '',
    remedy,
    ...replace.flatMap((one) => (one.remedy === remedy ? `  ${one.kind} ${one.name}` : [])),
  ]);
}

function describe({ key, rotated, held, failed, replace }: Report): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines] : [];
  return [
    ...section('Replaced, or ended:', countsOf(rotated)),
    ...section('Left alone, since their owners hold them:', countsOf(held)),
    ...section("Give your auditors the ledger's new key:", key ? [key] : []),
    ...section('Still to be replaced, by you or by others:', remediesOf(replace)),
    ...section(
      'NOT replaced. Put each right, and run this again:',
      failed.map(({ kind, name, error }) => `  ${kind} ${name}: ${error}`),
    ),
  ].slice(1);
}

export async function rotateAllKeys(
  input: { compromised?: boolean; overlapSeconds?: number },
  command: Command,
): Promise<void> {
  const report = await call('rotateAllKeys', input);
  await printResult(command, report, describe);
  if (report.failed.length > 0) process.exitCode = 1;
}
