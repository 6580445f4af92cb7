import type { Issuer } from '@handfast/contracts';
import { Button, Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import type { Input } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useDraft } from '../parts/draft.ts';
import { Overtaken } from '../parts/overtaken.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { PairsField } from '../parts/pairs-field.tsx';
import { type Pair, pairsOf } from '../parts/pairs.ts';
import { Review } from '../parts/review.tsx';
import { announce } from '../parts/toast.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { numberOf } from '../ui/words.ts';
import { SetElsewhere } from './issuer-page.tsx';

type Change = Input<'setIssuer'>;

const WARNINGS_SHOWN = 10;
const CODE = { rows: 4, spellCheck: false, classNames: { input: 'code' } };

function changeOf(fields: Fields): Omit<Change, 'name' | 'for'> {
  const { issuer, audience, groupsClaim, jwks = null, jwksUrl = null, ca = null } = fields;
  const owners = new Map<string, string[]>();
  for (const [owner, pattern] of pairsOf(fields.owners))
    owners.set(owner, [...(owners.get(owner) ?? []), pattern]);
  const bearer = fields.bearer ?? (fields.keepBearer ? undefined : null);
  return {
    issuer,
    audience,
    groupsClaim,
    jwks,
    jwksUrl,
    ca,
    bearer,
    owners: Object.fromEntries(owners),
  };
}

function KeyFields({ saved }: { saved?: Issuer }): ReactNode {
  const [source, setSource] = useState(saved?.jwks ? 'jwks' : saved?.jwksUrl ? 'url' : 'discovery');
  return (
    <Panel title="Its keys">
      <NativeSelect
        label="Where they are"
        value={source}
        onChange={({ target }) => setSource(target.value)}
        data={[
          { value: 'discovery', label: "Found by discovery, at the issuer's URL" },
          { value: 'url', label: 'At a URL' },
          { value: 'jwks', label: 'Pasted here' },
        ]}
      />
      {source === 'url' && (
        <TextInput
          name="jwksUrl"
          label="URL of the keys"
          required
          defaultValue={saved?.jwksUrl ?? ''}
        />
      )}
      {source === 'jwks' ? (
        <Textarea
          name="jwks"
          label="Public keys (JWKS)"
          required
          {...CODE}
          defaultValue={saved?.jwks ? JSON.stringify(saved.jwks, null, 2) : ''}
        />
      ) : (
        <>
          <Textarea
            name="ca"
            label="Private CA (PEM)"
            placeholder="None"
            {...CODE}
            rows={2}
            defaultValue={saved?.ca ?? ''}
          />
          <TextInput
            name="bearer"
            type="password"
            autoComplete="new-password"
            label="Bearer to fetch them with"
          />
          {saved?.hasBearer && (
            <Checkbox
              name="keepBearer"
              label="Or keep its bearer, unless the keys move to another host"
              defaultChecked
            />
          )}
        </>
      )}
    </Panel>
  );
}

function ReviewChange({
  change,
  onClose,
  onDone,
}: {
  change: Change;
  onClose: () => void;
  onDone: (saved: Issuer) => void;
}): ReactNode {
  return (
    <Review
      operation="setIssuer"
      input={change}
      title={`Accept the tokens of ${change.name}?`}
      confirm="Save"
      trial={useRead('setIssuer', { ...change, dryRun: true }, { fresh: true })}
      onClose={onClose}
      onDone={onDone}
    >
      {({ issuer, audience, warnings = [] }) => (
        <>
          <p>
            Tokens from <Written text={issuer} /> for <Written text={audience} /> will be believed.
          </p>
          {warnings.length === 0 ? (
            <Notice tone="good">Its keys can be read, and no agent loses an identity.</Notice>
          ) : (
            <Notice tone="wait">
              <ul className="points">
                {warnings.slice(0, WARNINGS_SHOWN).map((warning) => (
                  <li key={warning}>
                    <Written text={warning} />
                  </li>
                ))}
                {warnings.length > WARNINGS_SHOWN && (
                  <li>And {numberOf(warnings.length - WARNINGS_SHOWN)} more.</li>
                )}
              </ul>
            </Notice>
          )}
        </>
      )}
    </Review>
  );
}

function IssuerForm({ latest }: { latest?: Issuer }): ReactNode {
  const [, navigate] = useLocation();
  const [saved] = useState(latest);
  const [ifSetAt, setIfSetAt] = useState(saved?.setAt ?? null);
  const [purpose, setPurpose] = useState(saved?.for ?? 'workloads');
  const [isEdited, setEdited] = useState(false);
  const { release } = useDraft(isEdited);
  const [change, setChange] = useState<Change>();
  const given = Object.entries(saved?.owners ?? {}).flatMap(([owner, patterns]) =>
    patterns.map((pattern): Pair => [owner, pattern]),
  );

  function onDone({ name }: Issuer): void {
    announce(`${name} is saved.`);
    release();
    navigate(`/access/issuers/${name}`);
  }

  return (
    <div onInput={() => setEdited(true)}>
      <Form
        onSubmit={(fields) =>
          setChange({
            ...changeOf(fields),
            name: saved?.name ?? fields.name ?? '',
            for: purpose,
            ifSetAt,
          })
        }
      >
        <Panel>
          {!saved && (
            <div className="pair-of-fields">
              <TextInput name="name" label="Name" required placeholder="corp" />
              <NativeSelect
                label="Its tokens are for"
                data={['workloads', 'users']}
                onChange={({ target }) => setPurpose(target.value as Issuer['for'])}
              />
            </div>
          )}
          <div className="pair-of-fields">
            <TextInput
              name="issuer"
              label="Issuer"
              description="The tokens' iss, exactly."
              required
              defaultValue={saved?.issuer}
            />
            <TextInput
              name="audience"
              label="Audience"
              description="What their aud must hold."
              required
              defaultValue={saved?.audience}
            />
          </div>
          {purpose === 'users' ? (
            <TextInput
              name="groupsClaim"
              label="Groups claim"
              required
              defaultValue={saved?.groupsClaim ?? 'groups'}
            />
          ) : (
            <PairsField
              name="owners"
              label="Subjects that teams may give their agents"
              description="One team=subject on each line. A * stands for any text."
              placeholder="support=system:serviceaccount:support:*"
              initial={given}
              mayRepeat
            />
          )}
        </Panel>
        <KeyFields saved={saved} />
        {latest && latest.setAt !== ifSetAt && (
          <Overtaken insist={() => setIfSetAt(latest.setAt)} />
        )}
        <div>
          <Button type="submit">Review</Button>
        </div>
      </Form>
      {change && (
        <ReviewChange change={change} onClose={() => setChange(undefined)} onDone={onDone} />
      )}
    </div>
  );
}

export function NewIssuerPage(): ReactNode {
  return (
    <Page title="Add an issuer" parent={['Issuers', '/access/issuers']} narrow>
      <IssuerForm />
    </Page>
  );
}

export function ChangeIssuerPage(): ReactNode {
  const { name = '' } = useParams();
  return (
    <Detail
      query={useRead('showIssuer', { name }, { fresh: true })}
      title="Issuer"
      parent={[name, `/access/issuers/${name}`]}
    >
      {(latest, parent) => (
        <Page title={`Change ${latest.name}`} parent={parent} narrow>
          <SetElsewhere {...latest} />
          <IssuerForm latest={latest} />
        </Page>
      )}
    </Detail>
  );
}
