import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { printResult, wantsJson } from '../output/print.ts';
import { examples, parseKeyword, repeatable } from '../usage.ts';
import { diffCardFiles, readCardFile } from './card-file.ts';
import { describeCompatibility, describePublished } from './describe.ts';

type PublishOptions = Omit<Arguments<'publishCard'>, 'url'> & {
  file?: string;
  grantee?: string[];
  jcs?: boolean;
};

export function addPublishingCommands(registry: Command): void {
  registry
    .command('publish')
    .description('publish a card, which lists its agent and grants it nothing')
    .argument('<card-url>', 'where the card is served, which is kept exactly as given')
    .option('--file <card>', 'take the card from this file, and fetch nothing')
    .option('--agent <agent>', 'the agent that it describes, or the registry id for a new one')
    .option(
      '--disclosure <class>',
      'public, authenticated-extended, tenant-specific or private (default: as the URL last had, else public)',
      parseKeyword,
    )
    .option('--tenant <tenant>', 'who may see a tenant-specific card')
    .option(
      '--grantee <key-id-or-did>',
      'who else may see a private card (repeatable)',
      repeatable(String),
    )
    .option('--digest <sha256>', 'refuse the card unless it has this digest')
    .option('--jcs', 'the digest is of the canonical JSON, not of the bytes')
    .option(
      '--status <status>',
      'start a new agent as provisioned or pending_assurance',
      parseKeyword,
    )
    .addHelpText(
      'after',
      examples(
        'registry publish https://agents.example.com/.well-known/agent-card.json',
        'registry publish https://agents.example.com/card.json --file card.json --disclosure private',
      ),
    )
    .action(
      async (
        url: string,
        { file, grantee: grantees, jcs, ...options }: PublishOptions,
        command,
      ) => {
        const card = file === undefined ? undefined : (await readCardFile(file)).toString('base64');
        const canonicalization = jcs ? 'JCS' : undefined;
        const published = await call('publishCard', {
          ...options,
          url,
          card,
          grantees,
          canonicalization,
        });
        const history = wantsJson(command)
          ? undefined
          : await call('listObservations', { agent: published.agent_id });
        const observed = history?.items.find(
          (one) => one.publication.publication_id === published.publication_id,
        );
        await printResult(command, published, () => describePublished(published, observed));
      },
    );

  registry
    .command('unpublish')
    .description('hide a publication from all but operators')
    .argument('<publication-id>', 'as `registry history` shows it')
    .addHelpText(
      'after',
      examples('registry unpublish urn:uuid:0199c5a2-7c1e-7b52-9d0e-3f6a1b2c4d5e'),
    )
    .action(async (id: string, _options, command) => {
      await printResult(command, await call('withdrawPublication', { id }), (withdrawn) => [
        `The ${withdrawn.disclosure_class} card of ${withdrawn.agent_id} is withdrawn. The agent is still ${withdrawn.lifecycle_status}.`,
      ]);
    });

  registry
    .command('diff')
    .description(
      'compare two card files, offline, and exit with 0 only if the change is compatible',
    )
    .argument('<old>', 'the card that callers know')
    .argument('<new>', 'the card that would replace it')
    .addHelpText('after', examples('registry diff released-card.json card.json'))
    .action(async (oldPath: string, newPath: string, _options, command) => {
      const result = await diffCardFiles(oldPath, newPath);
      await printResult(command, result, describeCompatibility);
      if (result.classification !== 'compatible') process.exitCode = 1;
    });
}
