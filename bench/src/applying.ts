import { writeFile } from 'node:fs/promises';
import type { Sandbox } from './sandbox.ts';
import { BIN, type Gateway } from './targets/gateway.ts';

export const write = (file: string, entries: object): Promise<void> =>
  writeFile(file, JSON.stringify({ version: 1, ...entries }));

export async function apply(
  sandbox: Sandbox,
  gateway: Gateway,
  folder: string,
): Promise<Record<string, number>> {
  const printed = await sandbox.run([BIN, 'apply', '-f', folder, '--json'], gateway.env);
  return (JSON.parse(printed) as { counts: Record<string, number> }).counts;
}
