import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { LinkIf } from '../parts/links.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Source, Written } from '../ui/text.tsx';

type Explanation = Output<'explainDecision'>;

function Rule({ id, text, error }: { id: string; text: string; error?: string }): ReactNode {
  const [, guardrail, version] = /^(.+)@(\d+)\//.exec(id) ?? [];
  return (
    <div className="stack tight">
      <p className="dim">
        {guardrail ? (
          <>
            From version {version} of the guardrail{' '}
            <LinkIf to={`/policy/guardrails/${guardrail}`} needs="showGuardrail">
              {guardrail}
            </LinkIf>
          </>
        ) : (
          "From the connection's signed terms"
        )}
      </p>
      <Source text={text || id} />
      {error && (
        <Notice tone="wait">
          <Written text={error} />
        </Notice>
      )}
    </div>
  );
}

/** Whether the call was denied, or would have been, by a rule that gave no answer. */
export function isByError({ reason, observed, rules, failed }: Explanation): boolean {
  const cause = observed?.reason ?? reason;
  return (
    cause.endsWith('_error') ||
    (cause === 'policy_denied' && rules.length === 0 && failed.length > 0)
  );
}

export function Rules({ decision }: { decision: Explanation }): ReactNode {
  const { rules, failed, errors, terms, inputs } = decision;
  // Cedar's messages are erased with the inputs, and the reason then tells what the rules did.
  const broken = !inputs && isByError(decision) ? rules : failed;
  const settling = rules.filter((rule) => !broken.some(({ id }) => id === rule.id));
  return (
    <>
      {broken.length > 0 && (
        <Panel
          title={`${broken.length === 1 ? 'The rule' : 'The rules'} that could not be evaluated`}
        >
          {broken.map((rule, index) => (
            <Rule key={index} {...rule} />
          ))}
        </Panel>
      )}
      {settling.length > 0 && (
        <Panel title={`${settling.length === 1 ? 'The rule' : 'The rules'} that settled it`}>
          {settling.map((rule) => (
            <Rule key={rule.id} {...rule} />
          ))}
        </Panel>
      )}
      {terms.some((text) => !failed.some((rule) => rule.text === text)) && (
        <Panel title="The terms that applied">
          <Source text={terms.join('\n\n')} />
        </Panel>
      )}
      {errors.length > 0 && failed.length === 0 && (
        <Panel title="What Cedar reported">
          <Source text={errors.join('\n')} />
        </Panel>
      )}
    </>
  );
}
