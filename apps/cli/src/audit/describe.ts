import { stringifyJson } from '@handfast/json/exact-numbers';
import type { AuditItem } from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { fields } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';

type Explanation = Output<'explainDecision'>;
type Inputs = NonNullable<Explanation['inputs']>;
type Party = Extract<Inputs['token'], { check: 'genuine' }>['caller'];

/** The members of a record's data that say most about it, in the order they are shown. */
const TELLING = ['decision', 'state', 'name', 'agentId', 'to', 'method', 'count', 'reason'];

function summaryOf({ data, observed }: AuditItem): string {
  if (observed) return ['allow, would be', observed.reason, ...(observed.rules ?? [])].join(' ');
  if (data.underWay) return `stopped work under way, ${String(data.reason)}`;
  return TELLING.map((member) => data[member])
    .filter((value) => typeof value === 'string' || typeof value === 'number')
    .join(' ');
}

export function describeRecords(page: Output<'listRecords'>): string[] {
  const lines = describePage(page, {
    headers: ['TIME', 'ID', 'EVENT', 'CONNECTION', 'ACTOR', 'SOURCE', 'DETAIL'],
    row: (item) => [
      formatTime(item.time),
      item.id,
      item.type,
      item.connectionId ?? '-',
      item.actor ?? '-',
      item.client?.address ?? '-',
      summaryOf(item),
    ],
    empty: page.incomplete ? 'No such records were found.' : 'There are no such records.',
  });
  if (page.archived) {
    const { until, file } = page.archived;
    lines.push(
      '',
      `Records from before ${formatTime(until)} may be in ${file}, or an earlier archive.`,
    );
  }
  return page.items.some(({ kind }) => kind === 'decision')
    ? [...lines, '', 'To see why a call was allowed or denied: handfast audit explain ID']
    : lines;
}

function describeParty({ did, status, snapshot }: Party): string {
  return `${did} (${status}, card ${snapshot ?? 'unknown'})`;
}

function section(heading: string, texts: string[]): string[] {
  return texts.length > 0 ? ['', heading, ...texts.flatMap(indented)] : [];
}

function describeInputs({ inputs, client = {} }: Explanation): string[] {
  if (!inputs) return ['The inputs have been erased.'];
  const { time, callee, token, proof, user, peer, call } = inputs;
  const genuine = token.check === 'genuine' ? token : undefined;
  const shown = (value: unknown): string[] =>
    value === undefined ? [] : [stringifyJson(value, 2)];
  return [
    ...fields({
      Time: formatTime(time),
      Caller: genuine && describeParty(genuine.caller),
      Callee: describeParty(callee),
      'Asked for': peer,
      Source: client.unnamedProxy ? `${client.address}, perhaps a proxy` : client.address,
      'User agent': client.userAgent,
      Credential: client.credential,
      User: user && (user.check === 'valid' ? `${user.sub} of ${user.issuer}` : user.check),
      Token: token.check,
      Proof: proof && [proof.method, proof.check, proof.key].filter(Boolean).join(', '),
      Connection: genuine && `${genuine.status}, terms ${genuine.termsDigest}`,
      Message: call?.digest,
    }),
    ...section('The call, as the rules saw it:', shown(call?.content)),
    ...section('The action that the caller claimed:', shown(call?.claim)),
  ];
}

export function describeExplanation(explanation: Explanation, reason: string): string[] {
  const { decision, rules, errors, observed, terms, limits, approval } = explanation;
  const byDefault = explanation.reason === 'policy_denied' && rules.length === 0;
  return [
    observed
      ? `Allowed only by observing. It will be denied once all is enforced (${observed.reason}).`
      : `${decision === 'allow' ? 'Allowed' : 'Denied'}. ${reason}`,
    ...(explanation.underWay ? ['No call was made: this stopped work that was under way.'] : []),
    ...(approval
      ? [
          `It was held. Approval: ${[approval.status, approval.settledBy].filter(Boolean).join(', by ')}.`,
        ]
      : []),
    ...limits,
    ...(byDefault ? ['No rule permits it.'] : []),
    ...section("The connection's rules:", terms),
    ...rules.flatMap(({ id, text }) =>
      section(`${observed?.rules?.includes(id) ? 'Observed' : 'Settled'} by the rule ${id}:`, [
        text,
      ]),
    ),
    ...section('Cedar reported:', errors),
    '',
    ...describeInputs(explanation),
    ...(explanation.messageErased ? ['', 'The message has been erased, under delete_after.'] : []),
  ];
}
