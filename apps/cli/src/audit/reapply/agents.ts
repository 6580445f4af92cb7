import { mayAct, TransitionDetails } from '@handfast/arpa';
import { hasCode } from '@handfast/errors';
import { call } from '../../admin/client.ts';
import type { DataOf, EventType, History } from './history.ts';
import { ByHand, byHand, repeat, type Rules, secondsUntil, undo } from './step.ts';

type Move = DataOf<'AgentStatusChanged'>;

const move = (data: Move): Promise<unknown> =>
  call('setAgentStatus', { ...TransitionDetails.parse(data), agent: data.did, status: data.to });

/** The lifecycle does not allow every move at once, so it may have to go the way that it went. */
async function moveAgain(last: Move, history: History): Promise<void> {
  const moves = history
    .lostOf('AgentStatusChanged')
    .flatMap(({ data }) => (data.did === last.did ? data : []));
  const isBlocked = (error: unknown): true => {
    if (hasCode(error, 'transition_invalid')) return true;
    throw error;
  };
  if ((await move(last).catch(isBlocked)) !== true) return;
  for (const earlier of moves.filter(({ to }) => !mayAct(to))) await move(earlier).catch(isBlocked);
  await move(last);
}

export const AGENT_RULES = {
  AgentStatusChanged(data, history) {
    const { did: agent, to, pruned, frozen } = data;
    if (frozen) return undefined;
    if (to === 'active') return undo(`status ${agent}`);
    return repeat(`status ${agent}`, `Make ${agent} ${to}`, () =>
      pruned ? call('pruneAgent', { agent, pruned }) : moveAgain(data, history),
    );
  },
  // A freeze is repeated as one, so that `unfreeze` lifts it. Its suspensions are passed over.
  OwnerFrozen: ({ owner }) =>
    repeat(`freeze ${owner}`, `Freeze the owner ${owner}`, () => call('freeze', { owner })),
  OwnerUnfrozen: ({ owner }) => undo(`freeze ${owner}`),
  AgentTransferred: ({ did: agent, controller }) =>
    // Each grant that the transfer ended has a record of its own.
    repeat(`controller ${agent}`, `Transfer ${agent}`, () =>
      call('transferAgent', { agent, controller, novate: true }),
    ),
  AgentLabelled: ({ name, labels }) =>
    repeat(`labels ${name}`, `Label ${name}`, () => call('labelAgent', { agent: name, labels })),
  AgentKeyRotated: ({ name: agent, kid, retiresAt }) =>
    repeat(`key ${kid}`, `Rotate the key of ${agent}`, async () => {
      const { keys } = await call('showAgentKeys', { agent });
      if (keys.some((key) => key.kid === kid)) return;
      await call('rotateAgentKey', { agent, overlapSeconds: secondsUntil(retiresAt) });
    }),
  AgentRefreshed({ name: agent, disclosure }, history, { time }) {
    // A rotation signs the card again in the same commit, and changes nothing else of it.
    if (
      history.lostOf('AgentKeyRotated').some((one) => one.data.name === agent && one.time === time)
    )
      return undefined;
    return repeat(`runtime ${agent}`, `Refresh ${agent}`, async () => {
      const now = await call('showAgent', { agent });
      if (disclosure === 'private' && now.disclosure !== disclosure)
        await call('refreshAgent', { agent, disclosure });
      if (now.runtime === null) return;
      throw new ByHand(
        'No export holds an address or a credential. If one changed, give it again with `handfast agent refresh`.',
      );
    });
  },
  CardPublished({ did: agent, publication: { agentCardUri, disclosureClass, provenance } }) {
    const about = `card ${agent} ${agentCardUri}`;
    if (disclosureClass === 'public' || provenance === 'hosted' || provenance === 'peer')
      return undo(about);
    const how = 'An earlier publication may show it to more. Publish it again.';
    return byHand(about, `Publish ${agent} as ${disclosureClass}`, how, () =>
      call('resolveAgent', { agent }),
    );
  },
  PublicationWithdrawn: ({ did: agent, publicationId: id }) =>
    repeat(`publication ${id}`, `Withdraw ${id}`, () =>
      call('withdrawPublication', { id }).catch(async (error: unknown) => {
        if (!hasCode(error, 'not_found', 'record_not_found')) throw error;
        await call('resolveAgent', { agent });
        throw new ByHand(`It is lost, but one of ${agent} that it replaced may be public again.`);
      }),
    ),
  GrantStatusChanged: ({ id, to }) =>
    to === 'active'
      ? undo(`grant ${id}`)
      : repeat(`grant ${id}`, `Make the grant ${id} ${to}`, () =>
          call(to === 'revoked' ? 'revokeGrant' : 'suspendGrant', { id }),
        ),
  RecognitionChanged({ domain, recognition: { status, effective_until: until } }) {
    const about = `recognition ${domain}`;
    if (status === 'withdrawn')
      return repeat(about, `Withdraw the recognition of ${domain}`, () =>
        call('withdrawRecognition', { domain }),
      );
    if (until === null) return undo(about);
    return byHand(
      about,
      `Recognise ${domain} until ${until}`,
      'The backup may recognise it for longer.',
    );
  },
} satisfies Partial<Rules<EventType>>;
