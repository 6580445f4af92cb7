import type { GuardrailVersion } from '@handfast/contracts';
import { Group, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { useDraft } from '../parts/draft.ts';
import { AgentInput } from '../parts/filters.tsx';
import { Managed } from '../parts/managed.tsx';
import { Overtaken } from '../parts/overtaken.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { announce } from '../parts/toast.tsx';
import { useLastingError } from '../ui/lasting-error.ts';
import { Panel } from '../ui/layout.tsx';
import { Refused } from '../ui/states.tsx';
import { draftOf, guardedBy, isSame } from './draft.ts';
import { CedarEditor } from './editor.tsx';
import { Save } from './save.tsx';
import { Standing, Versions } from './versions.tsx';
import { WhatIf } from './what-if.tsx';

const PARENT: [string, string] = ['Policy', '/policy'];

function Workbench({ saved }: { saved?: GuardrailVersion }): ReactNode {
  const [, navigate] = useLocation();
  const maySave = useMay('setGuardrail');
  const [base, setBase] = useState(saved);
  const [loaded, setLoaded] = useState(saved);
  const [name, setName] = useState(saved?.name ?? '');
  const [draft, setDraft] = useState(draftOf(saved));
  const { mayDiscard, release } = useDraft(!isSame(draft, draftOf(loaded)));
  const [settled] = useDebouncedValue(draft.source, 400);
  const check = useRead('validatePolicy', { source: settled });
  const failure = useLastingError(check);
  const { errors: faults, warnings } = (settled === draft.source && check.data) || {};
  const isValid = faults?.length === 0;
  // A removal is saved over without harm, but a new version must first be acknowledged.
  const latest = saved?.version === base?.version && saved?.inForce === false ? saved : base;

  function load(version: GuardrailVersion): void {
    setLoaded(version);
    setDraft(draftOf(version));
  }

  function onSaved(version: GuardrailVersion): void {
    announce(`Version ${version.version} is ${version.observe ? 'observed' : 'in force'}.`);
    setBase(version);
    load(version);
    release();
    if (!saved) navigate(`/policy/guardrails/${version.name}`, { replace: true });
  }

  const saving = { name: name.trim(), draft, base: latest, isValid, onSaved };
  return (
    <div className="columns lopsided">
      <div className="stack">
        <Panel>
          <div className="pair-of-fields">
            {!saved && maySave && (
              <TextInput
                label="Name"
                placeholder="Needed to save it"
                value={name}
                onChange={({ target }) => setName(target.value)}
              />
            )}
            <AgentInput
              label="Guards"
              placeholder="All agents"
              value={draft.agent}
              onChange={(agent) => setDraft({ ...draft, agent })}
            />
          </div>
          <CedarEditor
            source={draft.source}
            onChange={(source) => setDraft({ ...draft, source })}
            faults={faults}
            warnings={warnings}
          />
          <Refused error={failure} />
          {saved && base && saved.version > base.version && (
            <Overtaken insist={() => setBase(saved)} />
          )}
          {maySave && (
            <Group gap="xs">
              <Save {...saving} observe={false} />
              <Save {...saving} observe />
              <span className="dim small">The text is kept for ever. Put no secret in it.</span>
            </Group>
          )}
        </Panel>
      </div>
      <div className="stack">
        <WhatIf
          isValid={isValid}
          draft={{
            source: draft.source,
            kind: 'guardrail',
            replaces: saved?.name,
            guards: guardedBy(draft),
            against: 'current',
          }}
        />
        {saved && <Versions name={saved.name} load={(version) => mayDiscard() && load(version)} />}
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
          status={<Standing {...saved} />}
          actions={
            saved.inForce && (
              <Action
                operation="removeGuardrail"
                about={{ name }}
                label="Remove"
                title={`Take ${saved.name} out of force?`}
                danger
                done="The guardrail is removed."
              >
                <p>
                  {!saved.observe && 'Calls that only it forbids will go through. '}
                  Its versions are kept, and Policy lists it under Removed.
                </p>
              </Action>
            )
          }
        >
          <Managed kind="guardrail" id={saved.name} />
          <Workbench saved={saved} />
        </Page>
      )}
    </Detail>
  );
}
