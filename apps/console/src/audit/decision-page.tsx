import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { HeldCallLink, Outcome } from '../approvals/outcome.tsx';
import { EraseTask } from '../incidents/erase.tsx';
import { ConnectionLink, Party, TaskLink } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Disclosure, Facts, Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Json, Members, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { clientFactsOf } from './client-facts.tsx';
import { dollarsOf, usageOf } from './quota-words.ts';
import { reasonOf } from './reasons.ts';
import { isByError, Rules } from './rules.tsx';

type Explanation = Output<'explainDecision'>;
type Props = { decision: Explanation };

function titleOf({ decision, underWay, held, observed }: Explanation): string {
  if (underWay) return 'Why running work was stopped';
  if (decision === 'deny') return 'Why this call was denied';
  return `Why this call was ${held ? 'held' : observed ? 'let through' : 'allowed'}`;
}

function Verdict({ decision }: Props): ReactNode {
  const { id, reason, rules, limits, approval, observed, underWay } = decision;
  if (decision.decision === 'deny') {
    const isUnpermitted = reason === 'policy_denied' && rules.length === 0;
    return isByError(decision) ? (
      <Notice tone="bad" title="A rule could not be evaluated, so the call was denied">
        {isUnpermitted
          ? 'A permit that fails grants nothing, and no other rule permits it.'
          : 'A forbid that fails denies the call, whether or not it would have applied.'}
      </Notice>
    ) : (
      <Notice tone="bad" title={reasonOf(reason)}>
        {underWay && 'Nobody made a call. A task or a stream was open, and was ended.'}
        {isUnpermitted && 'No rule permits it.'}
        <Written text={limits.join(' ')} />
      </Notice>
    );
  }
  const tone =
    approval?.status === 'approved' ? 'good' : approval?.status === 'pending' ? 'wait' : 'bad';
  return (
    <>
      {approval && (
        <Notice tone={tone} title="The terms allow it only with an owner's approval">
          <Outcome {...approval} /> <HeldCallLink id={id} />
        </Notice>
      )}
      {observed && (
        <Notice tone="wait" title="It will be denied once all is enforced">
          {reasonOf(observed.reason)}
        </Notice>
      )}
      {!approval && !observed && <Notice tone="good" title={reasonOf(reason)} />}
    </>
  );
}

function Inputs({ decision: { inputs, client, quotas } }: Props): ReactNode {
  if (!inputs) return <p className="dim">The inputs have been erased.</p>;
  const { token, callee, call, proof, user, peer } = inputs;
  const genuine = token.check === 'genuine' ? token : undefined;
  return (
    <>
      <Facts
        of={{
          ...clientFactsOf(client),
          "User's token": user && sentenceOf(user.check),
          Token: sentenceOf(token.check),
          Proof: proof && `${sentenceOf(proof.check)} (${proof.method})`,
          'Asked for': peer && <Written text={peer} />,
          'Connection was': genuine && sentenceOf(genuine.status),
          'Caller was': genuine && sentenceOf(genuine.caller.status),
          'Callee was': sentenceOf(callee.status),
          'Amount stated': typeof call?.cents === 'number' && dollarsOf(call.cents),
          'Used before it':
            quotas.length > 0 &&
            quotas.map((quota, index) => <div key={index}>{usageOf(quota)}</div>),
          'The call': call?.content !== undefined && <Members of={call.content} />,
          'Claimed action': call?.claim !== undefined && <Members of={call.claim} />,
        }}
      />
      <Disclosure label="Show all inputs">
        <Json value={inputs} />
      </Disclosure>
    </>
  );
}

function Particulars({ decision }: Props): ReactNode {
  const { reason, authority, obligation, connectionId, taskId, caller, inputs } = decision;
  return (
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
      {(decision, parent) => {
        const { taskId, connectionId, inputs } = decision;
        return (
          <Page
            title={titleOf(decision)}
            parent={parent}
            narrow
            actions={
              inputs &&
              taskId &&
              connectionId && (
                <EraseTask task={taskId} connection={connectionId} label="Erase the message" />
              )
            }
          >
            <Verdict decision={decision} />
            <Panel>
              <Particulars decision={decision} />
            </Panel>
            <Rules decision={decision} />
            <Panel title="What the decision rested on">
              <Inputs decision={decision} />
              {decision.messageErased && <p className="dim">The message has been erased.</p>}
            </Panel>
          </Page>
        );
      }}
    </Detail>
  );
}
