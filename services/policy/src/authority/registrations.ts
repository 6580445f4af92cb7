import { REGISTRY_EVENTS, type RegistryEvent } from '@handfast/contracts';
import type { Database, FollowedEvent, Following } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { type Insertable, sql, type Updateable } from 'kysely';
import { applyToKeys, KEY_EVENTS, type KeyEvent } from './expiring-keys.ts';
import { applyToMembers, MEMBER_EVENTS, type MemberEvent } from './members.ts';
import type { AuthorityTables as Tables } from './tables.ts';

type OfRegistry = FollowedEvent<RegistryEvent>;
type Event = OfRegistry | FollowedEvent<MemberEvent> | FollowedEvent<KeyEvent>;

const orNull = (list: string[] | undefined): string[] | null => (list?.length ? list : null);

/** The gate's copy of the registry's statuses, cards, grants and recognitions, and of identity's labels. */
@Injectable()
export class Registrations implements Following<Tables, RegistryEvent | MemberEvent | KeyEvent> {
  readonly logs = {
    identity: [...MEMBER_EVENTS, ...KEY_EVENTS],
    registry: Object.keys(REGISTRY_EVENTS),
  };
  readonly tables = ['registrations', 'grants', 'recognitions', 'members', 'expiring_keys'];

  async apply(tx: Database<Tables>, events: Event[]): Promise<void> {
    await applyToMembers(tx, events.filter(isOfMember));
    await applyToKeys(tx, events.filter(isOfKey));
    const rest = await register(
      tx,
      events.filter((event): event is OfRegistry => event.log === 'registry'),
    );
    for (const event of rest) await applyOne(tx, event);
  }
}

const isOfKey = (event: Event): event is FollowedEvent<KeyEvent> =>
  KEY_EVENTS.some((type) => type === event.type);

const isOfMember = (event: Event): event is FollowedEvent<MemberEvent> =>
  event.log === 'identity' && !isOfKey(event);

function cardOf({
  publication,
  requiredExtensions,
}: Extract<RegistryEvent, { type: 'CardPublished' }>['data']): Updateable<Tables['registrations']> {
  return { snapshot: publication.cardDigest, required_extensions: orNull(requiredExtensions) };
}

/** Adds the new agents, with their cards, in one statement. Gives the events that are left. */
async function register(tx: Database<Tables>, events: OfRegistry[]): Promise<OfRegistry[]> {
  const rows = new Map<string, Insertable<Tables['registrations']>>();
  const rest: OfRegistry[] = [];
  for (const event of events) {
    const { type, data } = event;
    const row = type === 'CardPublished' && !data.supplementary && rows.get(data.agentId);
    if (row) {
      Object.assign(row, cardOf(data));
    } else if (type === 'AgentRegistered') {
      const { did, agentId: agent_id, status = 'active', domain } = data;
      rows.set(agent_id, { did, agent_id, status, domain });
    } else {
      rest.push(event);
    }
  }
  if (rows.size > 0)
    await tx
      .insertInto('registrations')
      .values([...rows.values()])
      .execute();
  return rest;
}

function update(
  tx: Database<Tables>,
  agentId: string,
  change: Updateable<Tables['registrations']>,
): Promise<unknown> {
  return tx.updateTable('registrations').set(change).where('agent_id', '=', agentId).execute();
}

async function applyOne(tx: Database<Tables>, event: OfRegistry): Promise<unknown> {
  const { type, data } = event;
  switch (type) {
    case 'AgentStatusChanged':
      return update(tx, data.agentId, { status: data.to, restrictions: orNull(data.restrictions) });
    case 'CardPublished':
      return data.supplementary ? undefined : update(tx, data.agentId, cardOf(data));
    case 'GrantIssued':
      return addGrant(tx, event);
    case 'GrantStatusChanged':
      return tx.updateTable('grants').set({ status: data.to }).where('id', '=', data.id).execute();
    case 'RecognitionChanged': {
      const state = JSON.stringify(data.recognition);
      return tx
        .insertInto('recognitions')
        .values({ domain: data.domain, state })
        .onConflict((conflict) => conflict.column('domain').doUpdateSet({ state }))
        .execute();
    }
    case 'AgentRegistered':
    case 'PublicationWithdrawn':
    case 'AgentTransferred':
    case 'InventoryChanged':
    case 'OwnerFrozen':
    case 'OwnerUnfrozen':
      return undefined;
  }
}

async function addGrant(
  tx: Database<Tables>,
  { data, position, time }: Extract<Event, { type: 'GrantIssued' }>,
): Promise<void> {
  const { terms, path, digest, domain } = data;
  const [id, agent_id, json] = [terms.record_id, terms.subject.agent, JSON.stringify(terms)];
  await sql`
    update grants set dormant = true
    where agent_id = ${agent_id} and not dormant
      and (status = 'revoked' or terms ->> 'effective_until' <= ${time})
      and terms -> 'action_classes' <@ ${JSON.stringify(terms.action_classes)}::jsonb
      and coalesce(terms -> 'prohibitions', '[]') <@ ${JSON.stringify(terms.prohibitions ?? [])}::jsonb
  `.execute(tx);
  await tx
    .insertInto('grants')
    .values({ id, position, agent_id, path, terms: json, digest, domain, status: 'active' })
    .execute();
  await update(tx, agent_id, { has_grants: true });
}
