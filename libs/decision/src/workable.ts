import {
  type Catalog,
  type CompiledScope,
  compileEach,
  isBuiltIn,
  type Obligation,
  OWN_CEDAR,
  type Proposal,
  SAMPLE_VALUE,
  samplePoliciesOf,
  type Scope,
} from '@handfast/arp';
import { type CedarEngine, findPolicyFault, type Outline, type PolicySet } from '@handfast/cedar';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { dutiesOf } from '@handfast/obligations';
import { PLAIN_MESSAGE } from './cedar-requests.ts';
import { type Slip, slipsOf } from './fields.ts';
import type { DecisionInputs } from './inputs.ts';

type Runtime = DecisionInputs['runtime'];
type Draft = Pick<Proposal, 'audience' | 'scope_selections' | 'cedar_policies' | 'obligations'>;

/** ARP's obligations that only an agent can meet. Any other unknown type is likely a slip. */
const RUNTIME_OBLIGATIONS = [
  'summarize_only',
  'aggregate_only',
  'require_vc',
  'log_zk_disclosure',
  'charge_usd',
];

const setOf = (source: string): PolicySet => ({ id: sha256(source), sources: [source] });

function unworkable({ scope }: CompiledScope, why: string): HandfastError {
  return new HandfastError('scope_invalid', `The scope ${scope.id} cannot work: ${why}`);
}

function assertMeetable(obligations: Obligation[], runtime: Runtime): void {
  const duties = dutiesOf(obligations);
  const known = [...RUNTIME_OBLIGATIONS, ...(runtime?.obligations ?? [])];
  const unknown = duties.runtime.find(({ type }) => !known.includes(type));
  const { type, problem } = duties.faults[0] ?? {
    type: unknown?.type,
    problem: "it is not a known type, and the agent's runtime is not declared to honour it",
  };
  if (type === undefined) return;
  throw new HandfastError(
    'obligation_unsupported',
    `The obligation ${type} cannot be met: ${problem}.`,
  );
}

/** Whether a `forbid` that reads nothing of the call covers every action of a `permit`. */
function defeats(engine: CedarEngine, forbid: Outline, permit: Outline, audience: string): boolean {
  if (forbid.effect !== 'forbid' || forbid.readsRequest || !permit.actions) return false;
  const principal = { type: 'Agent', id: audience };
  const resource = permit.resource ?? { type: 'Resource', id: 'default' };
  return permit.actions.every(
    (action) =>
      engine.evaluate(setOf(forbid.text), { principal, action, resource, context: {} }).reason ===
      'forbidden',
  );
}

function wrongFieldsOf(engine: CedarEngine, rule: Outline): Slip[] {
  return slipsOf(engine.readsOf(rule), rule.effect).filter(({ isFault }) => isFault);
}

/** For an import. What does not parse, or depends on a parameter, is judged when it is proposed. */
export async function assertFieldsExist(engine: CedarEngine, scope: Scope): Promise<void> {
  for (const sample of samplePoliciesOf(scope)) {
    if (await findPolicyFault([sample])) continue;
    const slip = engine
      .outlinesOf(setOf(sample))
      .flatMap((rule) => wrongFieldsOf(engine, rule))
      .find(({ path }) => !path.at(-1)?.includes(SAMPLE_VALUE));
    if (slip)
      throw new HandfastError(
        'catalog_invalid',
        `The catalog is refused: ${scope.id} ${slip.text}`,
      );
  }
}

/** Throws, with the reason, if a scope of these terms would allow no call or break the others. */
export async function assertWorkable(
  engine: CedarEngine,
  draft: Draft,
  catalog: Catalog,
  runtime: Runtime,
): Promise<void> {
  const selections = draft.scope_selections.filter(({ id }) => id !== OWN_CEDAR);
  const scopes = compileEach(selections, draft.audience, catalog);
  const imported = scopes.filter(({ scope }) => !isBuiltIn(scope));
  const fault =
    imported.length > 0 && (await findPolicyFault(imported.map(({ policy }) => policy)));
  if (fault) {
    const culprit = imported[fault.source ?? -1];
    throw culprit
      ? unworkable(culprit, fault.message)
      : new HandfastError('scope_invalid', fault.message);
  }

  const outlinesOf = (policy: string): Outline[] => engine.outlinesOf(setOf(policy));
  const forbids = scopes.flatMap(({ scope, policy }) =>
    outlinesOf(policy).flatMap((rule) => (rule.effect === 'forbid' ? { id: scope.id, rule } : [])),
  );
  for (const compiled of scopes) {
    for (const rule of outlinesOf(compiled.policy)) {
      if (rule.hasTextAfterIn)
        throw unworkable(
          compiled,
          'it tests text with `in`, which Cedar allows only for entities.',
        );
      const [slip] = wrongFieldsOf(engine, rule);
      if (slip) throw unworkable(compiled, `it ${slip.text}`);
      const rival =
        rule.effect === 'permit' &&
        forbids.find((one) => defeats(engine, one.rule, rule, draft.audience));
      if (rival)
        throw unworkable(
          compiled,
          `the scope ${rival.id}, granted with it, forbids what it permits.`,
        );
    }
    const unmet = dutiesOf([
      ...compiled.scope.obligations_forced,
      ...compiled.filledObligations,
    ]).runtime.find(({ type }) => !runtime?.obligations.includes(type));
    if (unmet)
      throw unworkable(
        compiled,
        `it forces ${unmet.type}, which the agent's runtime is not declared to honour.`,
      );
  }
  assertMeetable(draft.obligations, runtime);

  const [first] = scopes;
  const permitsPlain = ({ effect, actions }: Outline): boolean =>
    effect === 'permit' && (actions?.includes(PLAIN_MESSAGE.action) ?? true);
  if (
    first &&
    !runtime?.enforcesActions &&
    !draft.cedar_policies.flatMap(outlinesOf).some(permitsPlain)
  )
    throw unworkable(
      first,
      'an action is only a claim, and the agent would do what the message says. Grant a2a.converse or a2a.structured too, or declare that its runtime enforces actions.',
    );
}
