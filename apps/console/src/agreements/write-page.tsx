import type { Group, ListedScope } from '@handfast/contracts';
import { Button, Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import { OwnerInput } from '../agents/owner-input.tsx';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { LimitFields } from '../connections/limits.tsx';
import { ScopePicker } from '../connections/scope-picker.tsx';
import { spanOf } from '../ui/words.ts';
import { useFilters } from '../parts/address.ts';
import { useDraft } from '../parts/draft.ts';
import { Managed } from '../parts/managed.tsx';
import { Overtaken } from '../parts/overtaken.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { PairsField } from '../parts/pairs-field.tsx';
import { Form } from '../ui/form.tsx';
import { Disclosure, Panel } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { type Offer, ReviewOffer } from './effect.tsx';
import { groupOf, offerOf, type Side } from './offer.ts';
import { pathOf } from './words.ts';

type Saved = Output<'showAgreement'>;

const DAY = 86_400;

interface GroupProps {
  side: Side;
  title: string;
  group: Group;
  onTeam?: (owner: string) => void;
}

function GroupFields({ side, title, group, onTeam }: GroupProps): ReactNode {
  return (
    <fieldset className="stack tight" aria-label={title}>
      <OwnerInput
        name={`${side}.owner`}
        label={title}
        required
        defaultValue={group.owner}
        onChange={onTeam}
      />
      <TextInput
        name={`${side}.names`}
        label="Only these agents"
        placeholder="All, and any that are added"
        defaultValue={group.names?.join(', ')}
      />
      <PairsField
        name={`${side}.labels`}
        label="Only with all these labels"
        placeholder="tier=front, one on each line"
        initial={Object.entries(group.labels ?? {})}
      />
    </fieldset>
  );
}

function TermsFields({ scopes, saved }: { scopes: ListedScope[]; saved?: Saved }): ReactNode {
  const [hasOwnRules, setHasOwnRules] = useState(saved?.policy !== undefined);
  const picked = saved?.scopes.map(({ id }) => id) ?? [];
  const gone = picked.filter((id) => !scopes.some((scope) => scope.id === id));
  const cedar = (
    <Textarea
      name="policy"
      label="Cedar"
      rows={6}
      spellCheck={false}
      classNames={{ input: 'code' }}
      defaultValue={saved?.policy}
      onChange={({ target }) => setHasOwnRules(target.value.trim() !== '')}
    />
  );
  return (
    <>
      <Panel title="What the callers may do">
        {gone.length > 0 && (
          <Notice tone="wait" title="Saving drops what is no longer in the catalog">
            <Written text={gone.join(', ')} />
          </Notice>
        )}
        <ScopePicker
          scopes={scopes}
          saved={saved?.scopes}
          initial={picked.length > 0 || saved?.policy ? picked : ['a2a.converse']}
          isRequired={!hasOwnRules}
        />
        {saved?.policy ? cedar : <Disclosure label="Add rules of your own">{cedar}</Disclosure>}
      </Panel>
      {!!saved?.limits.length && (
        <Panel title="Limits to keep">
          {saved.limits.map((words, index) => (
            <Checkbox
              key={index}
              name={`keep ${index}`}
              label={<Written text={words} />}
              defaultChecked
            />
          ))}
        </Panel>
      )}
      <Panel title={saved?.limits.length ? 'Limits to add' : 'Limits'}>
        <LimitFields />
        <Checkbox name="perCaller" label="Count each caller's calls to all the agents together" />
      </Panel>
    </>
  );
}

/** A new one starts from what its address gives, as a suggestion's link does. */
function AgreementForm({ scopes, latest }: { scopes: ListedScope[]; latest?: Saved }): ReactNode {
  const [, navigate] = useLocation();
  const [given] = useFilters();
  const [saved] = useState(latest);
  const [version, setVersion] = useState(saved?.version ?? 0);
  const [isEdited, setEdited] = useState(false);
  const { release } = useDraft(isEdited);
  const [offer, setOffer] = useState<Offer>();
  const agents = saved?.agents ?? groupOf('agents', given);
  const [team, setTeam] = useState(agents.owner);
  const [owner] = useDebouncedValue(team, 300);
  const mayWrite = useMay('setAgreement', { agents: { owner } });
  const lifetime = saved?.lifetimeSeconds ?? 30 * DAY;

  return (
    <div onInput={() => setEdited(true)}>
      <Form
        onSubmit={(fields) => setOffer({ ...offerOf(fields, scopes, saved), ifVersion: version })}
      >
        <Panel>
          <div className="pair-of-fields">
            {!saved && (
              <TextInput
                name="name"
                label="Name"
                required
                placeholder="support-asks-finance"
                defaultValue={given.name}
              />
            )}
            <TextInput
              name="purpose"
              label="Purpose"
              maxLength={500}
              placeholder="What the calls are for"
              defaultValue={saved?.purpose}
            />
            <NativeSelect
              name="lifetimeSeconds"
              label="Connections renew after"
              defaultValue={lifetime}
              data={[...new Set([DAY, 7 * DAY, 30 * DAY, 90 * DAY, lifetime])].map((seconds) => ({
                value: `${seconds}`,
                label: spanOf(seconds),
              }))}
            />
          </div>
          <div className="pair-of-fields">
            <GroupFields
              side="peers"
              title="Team that may call"
              group={saved?.peers ?? groupOf('peers', given)}
            />
            <GroupFields
              side="agents"
              title="Team that may be called"
              group={agents}
              onTeam={setTeam}
            />
          </div>
        </Panel>
        <TermsFields scopes={scopes} saved={saved} />
        {latest && latest.version > version && (
          <Overtaken insist={() => setVersion(latest.version)} />
        )}
        <div>
          <Button type="submit" disabled={!mayWrite} mr="sm">
            Review
          </Button>
          {!mayWrite && (
            <span className="dim small">The team that may be called must be one of yours.</span>
          )}
        </div>
      </Form>
      {offer && (
        <ReviewOffer
          offer={offer}
          onClose={() => setOffer(undefined)}
          onDone={(name) => (release(), navigate(pathOf(name)))}
        />
      )}
    </div>
  );
}

function Writing({ latest }: { latest?: Saved }): ReactNode {
  return (
    <Loaded query={useRead('listScopes', { limit: 1_000 })}>
      {({ items }) => <AgreementForm scopes={items} latest={latest} />}
    </Loaded>
  );
}

export function NewAgreementPage(): ReactNode {
  return (
    <Page
      title="New agreement"
      parent={['Agreements', '/agreements']}
      lead="You see what it would do before it is in force."
      narrow
    >
      <Writing />
    </Page>
  );
}

export function ChangeAgreementPage(): ReactNode {
  const { name = '' } = useParams();
  return (
    <Detail
      query={useRead('showAgreement', { name }, { fresh: true })}
      title="Agreement"
      parent={[name, pathOf(name)]}
    >
      {(latest, parent) => (
        <Page
          title={`Change ${latest.name}`}
          parent={parent}
          lead="Its connections are renewed on the new terms."
          narrow
        >
          <Managed kind="agreement" id={latest.name} owner={latest.agents.owner} />
          <Writing latest={latest} />
        </Page>
      )}
    </Detail>
  );
}
