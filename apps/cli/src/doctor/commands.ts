import { SERVICE_NAMES, type ServiceName, servicesNamed } from '@handfast/host';
import { Argument, type Command } from 'commander';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { examples } from '../usage.ts';

const NOTES = `
With services named, or with NATS_URL or DATABASE_URL set, it checks what \`serve\` would
meet in this environment. Otherwise it asks the running gateway.`;

async function doctor(names: (ServiceName | 'all')[], _: object, command: Command): Promise<void> {
  const { examineEnvironment, examineGateway } = await import('./doctor.ts');
  const { env } = process;
  const findings =
    names.length > 0 || env['NATS_URL'] || env['DATABASE_URL']
      ? await examineEnvironment(names.length > 0 ? servicesNamed(names) : SERVICE_NAMES, env)
      : await examineGateway();
  const ok = findings.every(({ status }) => status !== 'fail');
  await printResult(command, { ok, findings }, () =>
    columns(findings.map(({ status, check, detail }) => [status, check, detail])),
  );
  if (!ok) process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('name what is wrong with settings, Postgres, NATS, keys or the public URL')
    .addArgument(new Argument('[service...]').choices([...SERVICE_NAMES, 'all']))
    .addHelpText('after', examples('doctor', 'doctor policy --json'))
    .addHelpText('after', NOTES)
    .action(doctor);
}
