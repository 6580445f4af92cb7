import { isObject, type Message, type Part } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { sha256 } from '@handfast/evidence';
import { stringifyJson } from '@handfast/json';
import { dutiesOf, isConsent } from '@handfast/obligations';
import { centsOf } from './amounts.ts';
import { cedarRequestOf, Claim, PLAIN_MESSAGE } from './cedar-requests.ts';
import type { CallFacts } from './inputs.ts';
import { enforcedOf, policySetsOf, type Rules } from './rules.ts';

/** A message up to this size is recorded whole, so that other rules can be tried on it later. */
const MAX_WHOLE_BYTES = 16 * 1024;
/** Well above what Cedar takes: it only keeps a call that must be denied from filling the log. */
const MAX_MENTIONED_LENGTH = 256 * 1024;
const MAX_VERBOSE_BYTES = 1024 * 1024;
const AUDIT_LEVELS = ['verbose', 'standard', 'minimal'] as const;

function mediaTypeOf(part: Part): string {
  const declared = part.mediaType?.split(';')[0]?.trim().toLowerCase();
  if (declared) return declared;
  if (part.text !== undefined) return 'text/plain';
  return part.data === undefined ? 'application/octet-stream' : 'application/json';
}

function kindOf(part: Part): string {
  if (part.text !== undefined) return 'text';
  return part.data === undefined ? 'file' : 'data';
}

function contentOf({ parts }: Message, data: unknown[], size: number): object {
  const objects = data.filter(isObject);
  return {
    text: parts.flatMap((part) => part.text ?? []).join('\n'),
    // Several data parts make a set, on which a rule written for one fails, and so denies.
    data: data.length > 1 ? data : (data[0] ?? {}),
    mediaTypes: [...new Set(parts.map(mediaTypeOf))],
    kinds: [...new Set(parts.map(kindOf))],
    structured: objects.length === parts.length,
    fields: [...new Set(objects.flatMap(Object.keys))],
    size,
  };
}

/** The action that a call claims, or that of a plain message. */
export function actionOf({ claim }: CallFacts): string {
  return (claim === undefined ? PLAIN_MESSAGE : (Claim.safeParse(claim).data ?? PLAIN_MESSAGE))
    .action;
}

/** The highest that the terms ask for. An owner cannot approve a message without reading it. */
function auditLevelOf({ terms }: Rules): (typeof AUDIT_LEVELS)[number] {
  const asked = dutiesOf(terms.obligations).gateway.map((duty) =>
    isConsent(duty) ? 'verbose' : 'level' in duty && duty.level,
  );
  return AUDIT_LEVELS.find((level) => asked.includes(level)) ?? 'standard';
}

function mentionedFactsOf(whole: CallFacts, rules: Rules, time: string): CallFacts {
  const { digest, content, claim } = whole;
  const claimed = claim === undefined ? undefined : Claim.safeParse(claim);
  if (claimed?.error) return { digest, kept: 'mentioned', claim: 'invalid' };
  const request = cedarRequestOf(claimed?.data ?? PLAIN_MESSAGE, rules.terms, time, content);
  const { action, resource, context } = rules.engine.mentioned(policySetsOf(rules), request);
  const { call, time: _time, callee: _callee, ...claimedContext } = context;
  const facts: CallFacts = {
    digest,
    kept: 'mentioned',
    content: call,
    claim: claimed && { action, resource, context: claimedContext },
  };
  if (JSON.stringify(facts).length <= MAX_MENTIONED_LENGTH) return facts;
  return rules.guardrails?.some(({ observe }) => observe)
    ? mentionedFactsOf(whole, enforcedOf(rules), time)
    : { digest, kept: 'none' };
}

/** What a decision is told about a message, and so what its record keeps. */
export function callFactsOf(
  message: Message,
  rules: Rules,
  time: string,
  beside?: object,
): CallFacts {
  const json = stringifyJson(message) + (beside ? stringifyJson(beside) : '');
  const [digest, size] = [sha256(json), Buffer.byteLength(json)];
  const data = message.parts.filter((part) => part.data !== undefined).map((part) => part.data);
  const claim = message.metadata?.[ARP_EXTENSION_URI] ?? undefined;
  const whole: CallFacts = {
    digest,
    kept: 'whole',
    content: contentOf(message, data, size),
    claim,
  };

  const level = auditLevelOf(rules);
  const facts =
    size <= MAX_WHOLE_BYTES && level !== 'minimal' ? whole : mentionedFactsOf(whole, rules, time);
  const cents = centsOf(claim, data);
  if (cents !== 0) facts.cents = cents;
  if (level === 'verbose' && size <= MAX_VERBOSE_BYTES) facts.message = message;
  return facts;
}
