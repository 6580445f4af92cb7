import { catalogOf, readCatalog } from '@handfast/arp';
import { CedarEngine } from '@handfast/cedar';
import { describe, expect, it } from 'vitest';
import { cedarRequestOf, PLAIN_MESSAGE } from './cedar-requests.ts';
import { VARIABLES } from './fields.ts';
import { assertFieldsExist, assertWorkable, callFactsOf, draftOf, examineSource } from './index.ts';
import { UNUSED_COUNTERS } from './meters.ts';

const engine = new CedarEngine();
const ruleOf = (condition, effect = 'forbid') =>
  `${effect} (principal, action, resource) when { ${condition} };`;

async function findingsOf(condition, effect?) {
  const { errors, warnings } = await examineSource(engine, ruleOf(condition, effect), 'policy');
  const texts = (list) => list.map(({ message }) => message.replace(/^.*column \d+ /, ''));
  return { errors: texts(errors), warnings: texts(warnings) };
}

it('knows exactly the fields that a rule is given', () => {
  const [terms, time]: any = [{ obligations: [] }, '2030-01-01T00:00:00Z'];
  const message: any = { parts: [{ text: 'Hi' }] };
  const { content } = callFactsOf(message, { terms } as any, time);
  const { principal, context } = cedarRequestOf(
    PLAIN_MESSAGE,
    terms,
    time,
    content,
    UNUSED_COUNTERS,
    { membership: { owner: '', labels: {} }, user: { check: 'valid' } as any },
  );
  const given = (value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).map(([name, one]) => [name, given(one)]))
      : {};
  const known = ({ members }) =>
    Object.fromEntries(Object.entries<any>(members).map(([name, one]) => [name, known(one)]));
  expect(known(VARIABLES.context)).toEqual(given(context));
  expect(known(VARIABLES.principal)).toEqual(given(principal.attrs));
});

it('warns of a forbid that takes a user for granted', async () => {
  expect((await findingsOf('principal.user.groups.contains("temps")')).warnings).toEqual([
    'reads principal.user without `has`, so it denies a call that lacks it.',
  ]);
  const guarded = await findingsOf('principal has user && principal.user.sub == "ada"');
  expect(guarded).toEqual({ errors: [], warnings: [] });
  expect((await findingsOf('principal.user.email == "ada"')).errors).toHaveLength(1);
});

describe('a field that no call has', () => {
  it.each([
    'context.call.txet like "*a*"',
    'context["call"]["txet"] == "a"',
    'context.call has txet',
    'context.call has "txet"',
    'context has call.txet.deeper',
    'context.call has txet && context.call.txet == ""',
    '["a"].contains((context.call).txet)',
    '{ a: context.call.txet } == {}',
    '{ a: context.call }.a.txet == ""',
    '(if true then context.call else context.call).txet == ""',
    'ip(context.call.txet).isLoopback()',
    'principal is Agent in context.call.txet',
  ])('is refused in %s', async (condition) => {
    const errors = [
      'names context.call.txet, which no call has. The nearest is context.call.text.',
    ];
    for (const effect of ['permit', 'forbid'])
      expect(await findingsOf(condition, effect)).toEqual({ errors, warnings: [] });
  });

  it.each([
    ['context.call.mediatypes', 'The nearest is context.call.mediaTypes.'],
    ['context.time.day_of_week', 'The nearest is context.time.'],
    ['principal.ownerDid', 'The nearest is principal.owner_did.'],
    ['context.call.constructor', 'The nearest is'],
    ['context.call.text.length', 'context.call.text has no fields.'],
    ['context.requests_last_day.count', 'context.requests_last_day has no fields.'],
    ['action.name', 'action has no fields.'],
  ])('is refused as %s', async (path, hint) => {
    const { errors } = await findingsOf(`${path} == 1`);
    expect(errors).toEqual([expect.stringContaining(`names ${path}, which no call has. ${hint}`)]);
  });

  it('is placed where it is written', async () => {
    const source = `${ruleOf('true')}\n// context.call.txet\nforbid (principal, action, resource)\nwhen { context.call has txet };`;
    expect((await examineSource(engine, source, 'guardrail')).errors).toMatchObject([
      { line: 4, column: 25 },
    ]);
  });

  const scopeOf = (condition) =>
    readCatalog({
      scopes: [
        {
          id: 'shelf.read',
          label: 'Read',
          risk: 'low',
          parameters: [{ name: 'field', type: 'String' }],
          cedar_template: ruleOf(condition, 'permit'),
          consent_text_template: 'Read.',
        },
      ],
    })[0];

  it.each([
    'context.call.txet == "{{field}}"',
    '{{#if field}}context.call.txet == "" && {{/if}}true',
    '{{#if field}}true{{else}}context.call has txet{{/if}}',
  ])('is refused in the template %s', async (condition) => {
    await expect(assertFieldsExist(engine, scopeOf(condition))).rejects.toThrow(
      'shelf.read names context.call.txet',
    );
  });

  it('is refused in a proposal, if a parameter names it', async () => {
    const scope = scopeOf('context.call["{{field}}"] == ""');
    await assertFieldsExist(engine, scope);
    const catalog = catalogOf([scope]);
    function propose(field) {
      const scopes = [{ id: scope.id, params: { field } }];
      const draft = draftOf(
        { subject: 'did:web:a.test', audience: 'did:web:b.test', scopes, obligations: [] },
        {
          issuer: 'did:web:a.test',
          connectionId: 'conn_planned',
          proposalId: 'prop_planned',
          now: new Date(),
          catalog,
        },
      );
      return assertWorkable(engine, draft, catalog, undefined);
    }
    await propose('text');
    await expect(propose('txet')).rejects.toThrow('cannot work: it names context.call.txet');
  });
});

describe("a caller's own field", () => {
  it.each([
    ['context.call.data.a.b > 1', 'context.call.data.a.b'],
    ['context["my key"] > 1', 'context["my key"]'],
    ['resource.size > 1', 'resource.size'],
    ['Doc::"a".size > 1', 'Doc::"a".size'],
    ['context has a || context.a > 1', 'context.a'],
    ['context.a > 1 && context has a', 'context.a'],
    ['context has a && context.a.b > 1', 'context.a.b'],
    ['(context has a || context has b) && context.a > 1', 'context.a'],
    ['if context has a then true else context.a > 1', 'context.a'],
    ['true } unless { context has a } when { context.a > 1', 'context.a'],
  ])('gets a warning in a forbid of %s', async (condition, path) => {
    const warnings = [`reads ${path} without \`has\`, so it denies a call that lacks it.`];
    expect(await findingsOf(condition)).toEqual({ errors: [], warnings });
    expect(await findingsOf(condition, 'permit')).toEqual({ errors: [], warnings: [] });
  });

  it.each([
    'context.call.data has a && context.call.data["a"] > 1',
    'context has call.data.a.b && context.call.data.a.b > 1',
    '!(resource has a) || resource.a > 1',
    'if context has a then context.a > 1 else false',
    '(context has a && true || context has a) && context.a > 1',
    'context has a } when { context.a > 1',
    'true } unless { !(context has a) } when { context.a > 1',
    'context.call.text like "*context.call.txet*" && context.time.hour < context.requests_last_day',
  ])('gets none in %s', async (condition) => {
    expect(await findingsOf(condition)).toEqual({ errors: [], warnings: [] });
  });

  it.each([
    ['context.cal.text == ""', 'context.call'],
    ['context has request_last_day', 'context.requests_last_day'],
  ])("gets a warning if it is nearly the gateway's: %s", async (condition, nearest) => {
    const warnings = [expect.stringContaining(`The nearest is ${nearest}.`)];
    expect(await findingsOf(condition, 'permit')).toEqual({ errors: [], warnings });
  });
});
