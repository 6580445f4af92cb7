import {
  guessEndpoints,
  linkSettingsOf,
  type RuntimeCard,
  type RuntimeInterface,
  type SchemeKind,
  type Sign,
  SIGNS,
} from '@handfast/a2a';
import type { Reach } from '@handfast/contracts';
import type { Link, LinkingClient } from '@handfast/outbound';
import { hasSecret, withCredentialHeader } from '@handfast/service';
import { askForNoTask, type Finding, knock } from './probe.ts';

export interface Sought {
  given: URL;
  cardUrl: URL;
  card: RuntimeCard;
  reach: Reach;
  /** The operator's own choice. */
  endpoint?: string;
  /** Where calls have gone so far. An agent that is down during a refresh stays there. */
  current?: string;
}

export interface Settled {
  interface: RuntimeInterface;
  isDialectUnsure: boolean;
  warnings: string[];
}

type Probed = Finding & Pick<RuntimeInterface, 'dialect'>;

const reaches = ({ sign }: Finding, least: Sign): boolean =>
  SIGNS.indexOf(sign) >= SIGNS.indexOf(least);

const NEEDS: Record<SchemeKind, string> = {
  certificate: 'a client certificate',
  token: 'an OAuth access token',
  secret: 'a credential',
};

function* schemeWarnings({ card: { asksFor }, reach }: Sought): Generator<string> {
  const isMet = (kind: SchemeKind): unknown =>
    kind === 'certificate' ? reach.tls?.cert : (reach.credential ?? reach.oauth);
  const unmet = asksFor.map((kinds) => kinds.filter((kind) => !isMet(kind)));
  if (unmet.length === 0 || unmet.some((kinds) => kinds.length === 0)) return;
  const wanted = new Set(unmet.map((kinds) => kinds.map((kind) => NEEDS[kind]).join(' and ')));
  yield `The card asks for ${[...wanted].join(', or ')}, and none was given.`;
}

/** Settles where, and in which dialect, an agent is called. */
export async function settleEndpoint(client: LinkingClient, sought: Sought): Promise<Settled> {
  const { given, cardUrl, card, endpoint, current } = sought;
  const reach = withCredentialHeader(sought.reach, card.credentialHeader);
  // An address that only the card has named gets no credential from a probe.
  const isOperators = (url: string): boolean =>
    url === endpoint || new URL(url).origin === given.origin;
  const ca = reach.tls?.ca;
  const linkTo = (url: string): Link =>
    client.linkWith(isOperators(url) ? linkSettingsOf(reach) : { tls: ca ? { ca } : undefined });

  const probed = new Map<string, Probed>();
  async function probe(url: string): Promise<Probed> {
    const ask = async (dialect: Probed['dialect']): Promise<Probed> => ({
      ...(await askForNoTask(linkTo(url), { ...card.interface, url, dialect })),
      dialect,
    });
    let found = probed.get(url);
    if (!found) {
      found = await ask(card.isDialectUnsure ? '1.0' : card.interface.dialect);
      if (card.isDialectUnsure && found.sign !== 'a2a' && found.sign !== 'nothing') {
        const older = await ask('0.3');
        if (reaches(older, found.sign)) found = older;
      }
      probed.set(url, found);
    }
    return found;
  }

  const clues = { given, cardUrl, named: card.interface.url, hasSecret: hasSecret(reach) };
  const { trials, otherwise } = endpoint
    ? { trials: [{ url: endpoint, needs: 'guarded' as const }], otherwise: endpoint }
    : guessEndpoints(clues);
  const failures = new Map<string, string>();
  let url: string | undefined;
  for (const trial of trials) {
    const found = await (trial.needs === 'http'
      ? knock(linkTo(trial.url), trial.url)
      : probe(trial.url));
    if (reaches(found, trial.needs)) {
      url = trial.url;
      break;
    }
    failures.set(trial.url, found.detail);
  }

  const warnings = [...schemeWarnings(sought)];
  if (!url) {
    url = current && failures.has(current) ? current : otherwise;
    if (failures.has(url))
      warnings.push(
        `Nothing answers as an A2A agent at ${url}, where calls will go. ${failures.get(url)} ` +
          'If the agent is elsewhere, give its endpoint.',
      );
  }
  if (hasSecret(reach) && !isOperators(url))
    warnings.push(
      `The card names ${new URL(url).origin}, which is not the address that you gave. ` +
        'Calls will carry the credential there. If that is wrong, give the endpoint.',
    );
  const found = card.isDialectUnsure ? await probe(url) : undefined;
  const dialect = found?.sign === 'a2a' ? found.dialect : card.interface.dialect;
  return {
    interface: { ...card.interface, url, dialect },
    isDialectUnsure: card.isDialectUnsure && found?.sign !== 'a2a',
    warnings,
  };
}
