import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addAgentCommands } from './agents/commands.ts';
import { addRuntimeCommands } from './agents/health.ts';
import { addAgreementCommands } from './agreements/commands.ts';
import { addApiKeyCommands } from './api-keys/commands.ts';
import { addApplyCommand } from './apply/commands.ts';
import { addAuditCommands } from './audit/commands.ts';
import { addAuthorityCommands } from './authority/commands.ts';
import { addChannelCommands } from './channels/commands.ts';
import { addConnectionCommands } from './connections/commands.ts';
import { addDoctorCommand } from './doctor/commands.ts';
import { addFreezeCommands } from './freezes/commands.ts';
import { addGuardrailCommands } from './guardrails/commands.ts';
import { addIssuerCommands } from './issuers/commands.ts';
import { addIdentityCommands } from './issuers/identity-commands.ts';
import { addKeyCommands } from './keys/commands.ts';
import { addObligationCommands } from './obligations/commands.ts';
import { escapeLines } from './output/escape.ts';
import { errorLines } from './output/failure.ts';
import { addPairingCommands } from './pairing/commands.ts';
import { addPeerCommands } from './peers/commands.ts';
import { addSendCommand } from './peers/send.ts';
import { addPolicyCommands } from './policies/commands.ts';
import { addProbeCommand } from './probe/commands.ts';
import { addProvisionCommand } from './provision/commands.ts';
import { addRegistryCommands } from './registry/commands.ts';
import { addRunCommands } from './run/commands.ts';
import { addScopeCommands } from './scopes/commands.ts';
import { addSessionCommands } from './sessions/commands.ts';
import { addTapCommands } from './taps/commands.ts';
import { addTaskCommands } from './tasks/commands.ts';
import { examples } from './usage.ts';
import { addWitnessCommands } from './witnesses/commands.ts';

const NOTES = `
Commands find the gateway by HANDFAST_URL and HANDFAST_TOKEN, else through the
folder HANDFAST_DATA, else through the default data folder.

Exit status: 0 done, 1 refused or check failed, 2 wrong usage.`;

export const program = new Command('handfast')
  .description(manifest.description)
  .version(manifest.version, '--version', 'print the version')
  .option('--json', 'print one JSON value, and never prompt')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(`${escapeLines(errorLines(text))}\n`) })
  .showHelpAfterError('Add --help to see the options and an example.')
  .exitOverride()
  .addHelpText(
    'after',
    examples(
      'up --demo',
      'agent add billing --upstream http://127.0.0.1:9000',
      'agent add support',
      'pair propose --agent billing --peer support',
    ),
  )
  .addHelpText('after', NOTES);

const TASKS = {
  'Run a gateway': [addRunCommands, addProvisionCommand, addDoctorCommand],
  'Set up agents': [
    addApplyCommand,
    addAgentCommands,
    addRuntimeCommands,
    addRegistryCommands,
    addKeyCommands,
  ],
  'Let agents call each other': [
    addAgreementCommands,
    addIssuerCommands,
    addIdentityCommands,
    addPairingCommands,
    addConnectionCommands,
    addPeerCommands,
    addSendCommand,
    addProbeCommand,
  ],
  'Set rules': [addScopeCommands, addPolicyCommands, addGuardrailCommands, addAuthorityCommands],
  'Watch and step in': [
    addTaskCommands,
    addObligationCommands,
    addFreezeCommands,
    addChannelCommands,
    addTapCommands,
  ],
  'Keep and prove the record': [addAuditCommands, addWitnessCommands],
  'Get access': [addSessionCommands, addApiKeyCommands],
};

for (const [task, adders] of Object.entries(TASKS)) {
  program.commandsGroup(`${task}:`);
  for (const add of adders) add(program);
}
// After the commands are made, so that their own help still shows arguments.
program.configureHelp({ subcommandTerm: (command) => command.name() });
program
  .commandsGroup('Get help:')
  .helpCommand('help [command]', "show a command's options and an example");
