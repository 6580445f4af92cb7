import { readJwks } from '@handfast/contracts';
import type { Manifest, WantedIssuer } from '../manifest/manifest.ts';
import { problemAt } from '../problems.ts';
import type { State } from '../state.ts';
import { creationOf } from './creation.ts';
import { differences, type Planned } from './step.ts';

/** An entry with no `issuer` gives only the owners of one that is set elsewhere, as a cluster's is. */
export function planIssuer(entry: WantedIssuer, state: State, { intent }: Manifest): Planned {
  const {
    name,
    issuer,
    audience,
    owners = {},
    for: purpose = 'workloads',
    groupsClaim = 'groups',
  } = entry;
  const { jwks = null, jwksUrl = null, ca = null, bearer = null } = entry;
  const rest = { issuer, audience, for: purpose, groupsClaim, jwks, jwksUrl, ca, bearer };
  const work = { type: 'setIssuer', input: { name, owners, ...(issuer && rest) } } as const;
  const step = { entry, kind: 'issuer', name } as const;

  const current = state.issuers.find((one) => one.name === name);
  if (!current) {
    if (!issuer)
      return [
        problemAt(
          entry.at(),
          `There is no issuer ${name}. A new one needs an issuer and an audience.`,
        ),
      ];
    return creationOf(step, work, state, intent);
  }
  if (issuer && current.for !== purpose)
    return [
      problemAt(entry.at('for'), `The issuer ${name} is for ${current.for}, which cannot change.`),
    ];

  const changes = differences({
    owners: [current.owners, owners],
    ...(issuer && {
      issuer: [current.issuer, issuer],
      audience: [current.audience, audience],
      groupsClaim: [current.groupsClaim, groupsClaim],
      jwksFile: [current.jwks, jwks && readJwks(jwks)],
      jwksUrl: [current.jwksUrl, jwksUrl],
      caFile: [current.ca, ca],
      bearer: [current.hasBearer, (entry.bearerEnv ?? entry.bearerFile) !== undefined],
    }),
  });
  if (changes.length > 0) return { ...step, id: name, action: 'update', changes, work };
  if (!bearer) return { ...step, id: name, action: 'unchanged' };
  return {
    ...step,
    id: name,
    action: 'unchanged',
    note: 'Its bearer cannot be compared, so each run sets it.',
    work,
  };
}
