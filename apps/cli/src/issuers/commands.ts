import type { Issuer } from '@handfast/contracts';
import { type Command, InvalidArgumentError } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { fileOf, orNull, readPemFile } from '../agents/reach-options.ts';
import { printWarnings } from '../agents/warnings.ts';
import { readCredentialFile } from '../credential-file.ts';
import { printResult } from '../output/print.ts';
import { fields } from '../output/table.ts';
import { examples, parseKeyword, repeatable } from '../usage.ts';
import { readJwksFile } from './jwks-file.ts';

type Flags = Pick<Arguments<'setIssuer'>, 'issuer' | 'audience' | 'for' | 'groupsClaim'> &
  Partial<Record<'jwksFile' | 'jwksUrl' | 'caFile' | 'bearerFile', string | false>> & {
    owner?: [owner: string, pattern: string][] | false;
  };

function parseOwner(text: string): [owner: string, pattern: string] {
  const [, owner, pattern] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!owner || !pattern) throw new InvalidArgumentError('Write it as OWNER=PATTERN.');
  return [parseKeyword(owner), pattern];
}

function ownersOf(given: [owner: string, pattern: string][]): Issuer['owners'] {
  const owners = new Map<string, string[]>();
  for (const [owner, pattern] of given) owners.set(owner, [...(owners.get(owner) ?? []), pattern]);
  return Object.fromEntries(owners);
}

function keysOf({ jwks, jwksUrl }: Issuer): string {
  return jwks ? `${jwks.keys.length} from a file` : (jwksUrl ?? 'by discovery');
}

function describeIssuer(issuer: Issuer): string[] {
  const owners = Object.entries(issuer.owners).map(([owner, all]) => `${owner}=${all.join(',')}`);
  return fields({
    Name: issuer.name,
    Issuer: issuer.issuer,
    Audience: issuer.audience,
    For: issuer.for,
    Keys: keysOf(issuer),
    ...(issuer.ca && { CA: 'its own' }),
    ...(issuer.hasBearer && { Bearer: 'stored' }),
    ...(issuer.for === 'users'
      ? { 'Groups claim': issuer.groupsClaim }
      : { Owners: owners.join(' ') || 'none: only an admin maps its subjects' }),
  });
}

export function addIssuerCommands(program: Command): void {
  const issuers = program
    .command('issuer')
    .description("accept the tokens of a cluster's workloads, or of a provider's users")
    .addHelpText('after', examples('issuer list'));

  issuers
    .command('set')
    .description('add an issuer, or change one; what is left out is kept')
    .argument('<name>', 'what identities and rules call it')
    .option('--issuer <iss>', "its tokens' iss, exactly; for SPIFFE, spiffe://TRUST-DOMAIN")
    .option('--audience <aud>', "what a token's aud must hold")
    .option('--for <whom>', 'workloads (the default) or users', parseKeyword)
    .option('--jwks-file <file>', 'holds its public keys; default: find them by discovery')
    .option('--jwks-url <url>', 'fetch its keys here')
    .option('--ca-file <file>', 'trust this CA when fetching them (PEM)')
    .option('--bearer-file <file>', 'holds a bearer to show when fetching them')
    .option(
      '--owner <owner=pattern>',
      'subjects that an owner may map, with * for any text; repeatable, and replaces the list',
      repeatable(parseOwner),
    )
    .option('--groups-claim <claim>', "holds a user's groups; default: groups")
    .option('--no-jwks-file', 'find its keys by discovery again')
    .option('--no-jwks-url', 'find its keys by discovery again')
    .option('--no-ca-file', 'trust the public authorities again')
    .option('--no-bearer-file', 'forget the bearer')
    .option('--no-owner', 'let only admins map its subjects')
    .addHelpText(
      'after',
      examples('issuer set staff --issuer https://login.example.com --audience agents --for users'),
    )
    .action(async (name: string, flags: Flags, command) => {
      const { jwksFile, jwksUrl, caFile, bearerFile, owner, ...terms } = flags;
      const issuer = await call('setIssuer', {
        ...terms,
        name,
        jwks: await fileOf(jwksFile, readJwksFile),
        jwksUrl: orNull(jwksUrl),
        ca: await fileOf(caFile, readPemFile),
        bearer: await fileOf(bearerFile, readCredentialFile),
        owners: owner === undefined ? undefined : ownersOf(owner || []),
      });
      await printResult(command, issuer, describeIssuer);
      await printWarnings(command, issuer.warnings);
    });

  asList(
    issuers
      .command('list')
      .description('list the issuers')
      .addHelpText('after', examples('issuer list')),
    'listIssuers',
    (page) =>
      describePage(page, {
        headers: ['NAME', 'FOR', 'ISSUER', 'AUDIENCE', 'KEYS'],
        row: (one) => [one.name, one.for, one.issuer, one.audience, keysOf(one)],
        empty: 'There are no issuers.',
      }),
  );

  issuers
    .command('show')
    .description('show an issuer')
    .argument('<name>', "the issuer's name")
    .addHelpText('after', examples('issuer show staff'))
    .action(async (name: string, _options, command) => {
      await printResult(command, await call('showIssuer', { name }), describeIssuer);
    });

  issuers
    .command('remove')
    .description('remove an issuer with its identities, and stop their calls')
    .argument('<name>', "the issuer's name")
    .addHelpText('after', examples('issuer remove staff'))
    .action(async (name: string, _options, command) => {
      await printResult(command, await call('removeIssuer', { name }), (removed) => [
        `${removed.name} is removed, and its tokens are refused.`,
      ]);
    });
}
