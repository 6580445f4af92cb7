import type { GuardrailVersion } from '@handfast/contracts';
import { Button, Group, TextInput } from '@mantine/core';
import { useDebouncedValue, useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import { useChange, useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { referenceOf } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { announce } from '../parts/toast.tsx';
import { Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { CedarEditor } from './editor.tsx';
import { InForce, Versions } from './versions.tsx';
import { WhatIf } from './what-if.tsx';

const PARENT: [string, string] = ['Policy', '/policy'];

const EXAMPLE = `// Nobody may send an agent a file.
forbid (principal, action, resource)
when { context.call.kinds.contains("file") };
`;

const guardedBy = (saved?: GuardrailVersion): string => referenceOf(saved?.agent ?? '');

function Workbench({ saved }: { saved?: GuardrailVersion }): ReactNode {
  const [, navigate] = useLocation();
  const maySave = useMay('setGuardrail');
  // The version that the editing began from. A save is refused if someone else has saved since.
  const [base, setBase] = useState(saved);
  const [source, setSource] = useState(saved?.source ?? EXAMPLE);
  const [agent, setAgent] = useState(guardedBy(saved));
  const [settled] = useDebouncedValue(source, 400);
  const check = useRead('validatePolicy', { source: settled });
  const { errors: faults, warnings } = (settled === source && check.data) || {};
  const isValid = faults?.length === 0;
  const isEdited = source !== (base?.source ?? EXAMPLE) || agent !== guardedBy(base);
  useWindowEvent('beforeunload', (event) => isEdited && event.preventDefault());

  const save = useChange('setGuardrail', (version) => {
    announce(`Version ${version.version} is in force.`);
    setBase(version);
    setSource(version.source);
    setAgent(guardedBy(version));
    if (!saved) navigate(`/policy/guardrails/${version.name}`, { replace: true });
  });

  return (
    <div className="columns lopsided">
      <div className="stack">
        <Panel>
          <Form
            onSubmit={({ name = base?.name ?? '' }) =>
              save.mutate({
                name,
                source,
                agent: agent.trim() || null,
                ifVersion: base?.inForce ? base.version : 0,
              })
            }
          >
            <div className="pair-of-fields">
              {!saved && <TextInput name="name" label="Name" required placeholder="no-files" />}
              <AgentInput
                label="Guards"
                placeholder="All agents"
                value={agent}
                onChange={setAgent}
              />
            </div>
            <CedarEditor source={source} onChange={setSource} faults={faults} warnings={warnings} />
            <Refused error={check.error ?? save.error} />
            {saved && base && saved.version > base.version && (
              <Notice
                tone="wait"
                title={`Someone has saved version ${saved.version} since you began`}
              >
                <Button
                  size="xs"
                  variant="default"
                  mt="xs"
                  onClick={() => (setBase(saved), save.reset())}
                >
                  Keep my text, to replace theirs
                </Button>
              </Notice>
            )}
            {maySave && (
              <Group>
                <Button
                  type="submit"
                  loading={save.isPending}
                  disabled={!isValid || (base?.inForce && !base.observe && !isEdited)}
                >
                  Save and enforce
                </Button>
                <span className="dim small">The text is kept for ever. Put no secret in it.</span>
              </Group>
            )}
          </Form>
        </Panel>
      </div>
      <div className="stack">
        <WhatIf
          isValid={isValid}
          draft={{
            source,
            kind: 'guardrail',
            replaces: saved?.name,
            agent: agent.trim() || undefined,
          }}
        />
        {saved && <Versions name={saved.name} load={setSource} />}
      </div>
    </div>
  );
}

export function NewGuardrailPage(): ReactNode {
  return (
    <Page title="New guardrail" parent={PARENT}>
      <Workbench />
    </Page>
  );
}

export function GuardrailPage(): ReactNode {
  const { name = '' } = useParams();
  const [, navigate] = useLocation();
  return (
    <Detail
      query={useRead('showGuardrail', { name }, { fresh: true })}
      title="Guardrail"
      parent={PARENT}
    >
      {(saved) => (
        <Page
          title={saved.name}
          parent={PARENT}
          status={saved.inForce ? <InForce {...saved} /> : <Status value="removed" />}
          actions={
            saved.inForce && (
              <Action
                operation="removeGuardrail"
                label="Remove"
                title={`Take ${saved.name} out of force?`}
                danger
                about={{ name }}
                done="The guardrail is removed."
                onDone={() => navigate('/policy')}
              >
                <p>Calls that only it forbids will go through. Its versions are kept.</p>
              </Action>
            )
          }
        >
          <Workbench saved={saved} />
        </Page>
      )}
    </Detail>
  );
}
