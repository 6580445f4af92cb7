import { type Command, Option } from 'commander';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { examples, parseKeyword } from '../usage.ts';
import type { ProbeOptions } from './target.ts';

async function probe(given: string, options: ProbeOptions, command: Command): Promise<void> {
  const report = await (await import('./run.ts')).runProbes(given, options);
  await printResult(command, report, ({ probes, counts: { pass, fail, warn, skip } }) => [
    ...columns(probes.map(({ status, name, detail }) => [status, name, detail])),
    '',
    `${pass} passed, ${fail} failed, ${warn} warned and ${skip} were skipped.`,
  ]);
  if (report.counts.fail > 0) process.exitCode = 1;
}

export function addProbeCommand(program: Command): void {
  program
    .command('probe')
    .description("run ARP's twelve testkit probes against an agent's host")
    .argument('<target>', "the agent's base URL, or its name, such as ada.agent")
    .addOption(
      new Option('--resolver <resolver>', 'dns, or mirror to reach a .agent name at its mirror')
        .default('dns')
        .argParser(parseKeyword),
    )
    .option('--dns <address>', "the DNS server to ask (default: the system's)")
    .option('--owner <label>', 'the owner in the TXT record _principal.OWNER.NAME')
    .option('--registrar <url>', "the registrar's page for the name")
    .option('--revoked <id>', 'a connection that the revocation list must show within 10 s')
    .option('--pair', 'pair throwaway keys through your gateway, and send the agent test messages')
    .addHelpText(
      'after',
      examples(
        'probe http://127.0.0.1:8080/id/billing/ --pair',
        'probe ada.agent --resolver mirror',
      ),
    )
    .action(probe);
}
