import { isDeepStrictEqual } from 'node:util';
import type { IssuerTerms, KeySource, PolicyEvent } from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export interface StoredIssuer {
  terms: IssuerTerms;
  source: KeySource;
  generation: number;
  inForce: boolean;
  setAt: string;
  setBy: string | null;
}

/** A member that is undefined stays as it is. */
export type Change = Partial<IssuerTerms & KeySource> & { name: string };
export type SetCommand = { type: 'set'; ifSetAt?: string | null } & Change;
type Command = SetCommand | { type: 'remove'; name: string };

export const streamOf = (name: string): string => `issuer:${name}`;

export const issuerNotFound = (name: string): HandfastError =>
  new HandfastError('issuer_not_found', `There is no issuer ${name}.`);

const isWebUrl = (text: string): boolean => /^https?:$/.test(URL.parse(text)?.protocol ?? '');

export function termsAfter(current: IssuerTerms | undefined, change: Change): IssuerTerms {
  const {
    name,
    issuer = current?.issuer,
    audience = current?.audience,
    for: purpose = current?.for ?? 'workloads',
    owners = current?.owners ?? {},
    groupsClaim = current?.groupsClaim ?? 'groups',
  } = change;
  if (!issuer || !audience) throw invalidRequest('A new issuer needs an issuer and an audience.');
  if (current && purpose !== current.for)
    throw invalidRequest(
      `The issuer ${name} is for ${current.for}. Remove it, or choose another name.`,
    );
  if (purpose === 'users' && Object.keys(owners).length > 0)
    throw invalidRequest(
      'An issuer for users has no owners, since its subjects stand for no agent.',
    );
  return { name, issuer, audience, for: purpose, owners, groupsClaim };
}

function sourceAfter(current: StoredIssuer | undefined, issuer: string, change: Change): KeySource {
  if (change.jwks && change.jwksUrl)
    throw invalidRequest('Give the keys or their URL, and not both.');
  const was = current?.source;
  const {
    jwks = change.jwksUrl ? null : (was?.jwks ?? null),
    jwksUrl = change.jwks ? null : (was?.jwksUrl ?? null),
    ca = was?.ca ?? null,
  } = change;
  const address = jwksUrl ?? issuer;
  if (!jwks && !isWebUrl(address))
    throw invalidRequest(
      `Keys cannot be fetched from ${address}. Give them, or an https:// URL for them.`,
    );
  // A bearer is for the host that it was given for.
  const hasMoved =
    URL.parse(address)?.origin !== URL.parse(was?.jwksUrl ?? current?.terms.issuer ?? '')?.origin;
  const { sealedBearer = hasMoved ? null : (was?.sealedBearer ?? null) } = change;
  return { jwks, jwksUrl, ca, sealedBearer };
}

export function issuerAfter(
  current: StoredIssuer | undefined,
  command: SetCommand,
): Pick<StoredIssuer, 'terms' | 'source'> {
  const { name, ifSetAt } = command;
  if (ifSetAt !== undefined && ifSetAt !== (current?.setAt ?? null)) {
    const message =
      ifSetAt === null
        ? `There is already an issuer named ${name}. Choose another name.`
        : `The issuer ${name} has been changed or removed since you read it.`;
    throw new HandfastError('issuer_changed', message);
  }
  const terms = termsAfter(current?.terms, command);
  return { terms, source: sourceAfter(current, terms.issuer, command) };
}

export const issuerDecider: Decider<StoredIssuer, Command, PolicyEvent> = {
  decide(latest, command) {
    if (command.type === 'remove') {
      if (!latest) throw issuerNotFound(command.name);
      return latest.inForce ? [{ type: 'IssuerRemoved', data: { name: command.name } }] : [];
    }
    const current = latest?.inForce ? latest : undefined;
    const { terms, source } = issuerAfter(current, command);
    if (isDeepStrictEqual([terms, source], [current?.terms, current?.source])) return [];
    const generation = current?.generation ?? (latest?.generation ?? 0) + 1;
    return [{ type: 'IssuerSet', data: { ...terms, generation }, content: source }];
  },

  evolve(latest, event) {
    if (event.type !== 'IssuerSet') return latest && { ...latest, inForce: false };
    const { generation, ...terms } = event.data;
    const { content: source, time: setAt, actor: setBy } = event;
    return { terms, source, generation, inForce: true, setAt, setBy };
  },
};
