import type { Command } from 'commander';
import { print, wantsJson } from '../output/print.ts';

/** With `--json` they are part of the result instead. */
export async function printWarnings(command: Command, warnings: string[] = []): Promise<void> {
  if (warnings.length === 0 || wantsJson(command)) return;
  await print(
    warnings.map((warning) => `warning: ${warning}`),
    process.stderr,
  );
}
