import type { Message, Part } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { sha256 } from '@handfast/evidence';
import { cedarRequestOf, Claim, PLAIN_MESSAGE } from './cedar-requests.ts';
import type { Rules } from './decide-call.ts';
import type { CallFacts } from './inputs.ts';

/** A message up to this size is recorded whole, so that other rules can be tried on it later. */
const MAX_WHOLE_BYTES = 16 * 1024;
/** Well above what Cedar takes: it only keeps a call that must be denied from filling the log. */
const MAX_MENTIONED_LENGTH = 256 * 1024;

function mediaTypeOf(part: Part): string {
  const declared = part.mediaType?.split(';')[0]?.trim().toLowerCase();
  if (declared) return declared;
  if (part.text !== undefined) return 'text/plain';
  return part.data === undefined ? 'application/octet-stream' : 'application/json';
}

function contentOf({ parts }: Message, size: number): object {
  const data = parts.filter((part) => part.data !== undefined).map((part) => part.data);
  return {
    text: parts.flatMap((part) => part.text ?? []).join('\n'),
    // Several data parts make a set, on which a rule written for one fails, and so denies.
    data: data.length > 1 ? data : (data[0] ?? {}),
    mediaTypes: [...new Set(parts.map(mediaTypeOf))],
    size,
  };
}

/** The action that an allowed call claims, or that of a plain message. */
export function actionOf({ claim }: CallFacts): string {
  return claim === undefined ? PLAIN_MESSAGE.action : Claim.parse(claim).action;
}

/** What a decision is told about a message, and so what its record keeps. */
export function callFactsOf(message: Message, rules: Rules, time: string): CallFacts {
  const json = JSON.stringify(message);
  const [digest, size] = [sha256(json), Buffer.byteLength(json)];
  const content = contentOf(message, size);
  const claim = message.metadata?.[ARP_EXTENSION_URI] ?? undefined;
  if (size <= MAX_WHOLE_BYTES) return { digest, kept: 'whole', content, claim };

  const claimed = claim === undefined ? undefined : Claim.safeParse(claim);
  if (claimed?.error) return { digest, kept: 'mentioned', claim: 'invalid' };
  const request = cedarRequestOf(claimed?.data ?? PLAIN_MESSAGE, rules.terms, time, content);
  const { action, resource, context } = rules.engine.mentioned(rules.policies, request);
  const { call, time: _time, ...claimedContext } = context;
  const facts: CallFacts = {
    digest,
    kept: 'mentioned',
    content: call,
    claim: claimed && { action, resource, context: claimedContext },
  };
  return JSON.stringify(facts).length > MAX_MENTIONED_LENGTH ? { digest, kept: 'none' } : facts;
}
