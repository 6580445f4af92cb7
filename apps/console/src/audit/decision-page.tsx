import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { ConnectionLink, LinkIf, Party, TaskLink } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Disclosure, Facts, Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Json, Members, Source, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { reasonOf } from './reasons.ts';

type Explanation = Output<'explainDecision'>;

function Rule({ id, text }: Explanation['rules'][number]): ReactNode {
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
    </div>
  );
}

function Inputs({ inputs, client = {} }: Pick<Explanation, 'inputs' | 'client'>): ReactNode {
  if (!inputs) return <p className="dim">The inputs have been erased.</p>;
  const { token, callee, call, usage } = inputs;
  const genuine = token.check === 'genuine' ? token : undefined;
  return (
    <>
      <Facts
        of={{
          Source: client.unnamedProxy ? `${client.address}, perhaps a proxy` : client.address,
          'User agent': client.userAgent && <Written text={client.userAgent} />,
          Credential: client.credential,
          'End user': client.user && <Written text={client.user} />,
          Token: sentenceOf(token.check),
          'Connection was': genuine && sentenceOf(genuine.status),
          'Caller was': genuine && sentenceOf(genuine.caller.status),
          'Agent was': sentenceOf(callee.status),
          'The call': call?.content !== undefined && <Members of={call.content} />,
          'Claimed action': call?.claim !== undefined && <Members of={call.claim} />,
          'Used before it': usage && <Members of={usage} />,
        }}
      />
      <Disclosure label="Show all inputs">
        <Json value={inputs} />
      </Disclosure>
    </>
  );
}

function Grounds({ decision }: { decision: Explanation }): ReactNode {
  const {
    reason,
    rules,
    errors,
    authority,
    obligation,
    held,
    connectionId,
    taskId,
    caller,
    inputs,
  } = decision;
  return (
    <>
      {decision.observed ? (
        <Notice tone="wait" title="It will be denied once all is enforced">
          {reasonOf(decision.observed.reason)}
        </Notice>
      ) : (
        <Notice tone={decision.decision === 'allow' ? 'good' : 'bad'} title={reasonOf(reason)}>
          {reason === 'policy_denied' && rules.length === 0 && 'No rule permits it.'}
          {held && 'Its terms hold it until an owner approves.'}
        </Notice>
      )}
      <Panel>
        <Facts
          of={{
            From: caller ? <Party did={caller} linked /> : 'An unknown caller',
            To: <Party did={decision.callee} linked />,
            Time: inputs && <Time at={inputs.time} as="both" />,
            'Reason code': <code>{reason}</code>,
            Obligation: obligation && <code>{obligation}</code>,
            Authority: authority && (
              <Written text={`${authority.agentId}: ${authority.codes.join(', ')}`} />
            ),
            Connection: connectionId && <ConnectionLink id={connectionId} />,
            Task: taskId && <TaskLink id={taskId} />,
          }}
        />
      </Panel>
      {rules.length > 0 && (
        <Panel
          title={rules.length === 1 ? 'The rule that settled it' : 'The rules that settled it'}
        >
          {rules.map((rule) => (
            <Rule key={rule.id} {...rule} />
          ))}
        </Panel>
      )}
      {errors.length > 0 && (
        <Panel title="What Cedar reported">
          <Source text={errors.join('\n')} />
        </Panel>
      )}
      <Panel title="What the decision rested on">
        <Inputs inputs={inputs} client={decision.client} />
        {decision.messageErased && <p className="dim">The message has been erased.</p>}
      </Panel>
    </>
  );
}

export function DecisionPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Detail
      query={useRead('explainDecision', { id })}
      title="Decision"
      parent={['Audit', '/audit']}
    >
      {(decision, parent) => (
        <Page
          title={`Why this call was ${decision.decision === 'allow' ? 'allowed' : 'denied'}`}
          parent={parent}
          narrow
        >
          <Grounds decision={decision} />
        </Page>
      )}
    </Detail>
  );
}
