import { hasCode } from '@handfast/errors';
import { call } from '../../admin/client.ts';
import { AGENT_RULES } from './agents.ts';
import { CONNECTION_RULES } from './connections.ts';
import { ERASURE_RULES } from './erasures.ts';
import type { EventType } from './history.ts';
import { ByHand, byHand, narrowsNothing, repeat, type Rules, type Step, undo } from './step.ts';

const enforce = ({ agent }: { agent: string }): Step =>
  repeat(`observing ${agent}`, `Stop observing ${agent}`, () => call('stopObserving', { agent }));

const refusal = (id: string): Step =>
  repeat(`approval ${id}`, `Refuse the held call ${id}`, () =>
    call('refuseCall', { id }).catch(async (error: unknown) => {
      // One that has expired, or has ended with its task, is as stopped as it can be.
      if (!hasCode(error, 'approval_settled')) throw error;
      if ((await call('showApproval', { id })).status === 'approved')
        throw new ByHand('It has been approved since the restore.');
    }),
  );

/**
 * What a restore must do about each type of event. A new type does not compile until it is here:
 * with `repeat`, with `byHand` if an export lacks what that would take, or as `narrowsNothing`.
 */
export const RULES: Rules<EventType> = {
  ...AGENT_RULES,
  ...CONNECTION_RULES,
  ...ERASURE_RULES,

  ApiKeyRevoked: ({ id }) =>
    repeat(`API key ${id}`, `Revoke the API key ${id}`, () => call('revokeApiKey', { id })),
  SessionEnded: ({ id }) =>
    repeat(`session ${id}`, `End the session ${id}`, () => call('revokeSession', { id })),
  GuardrailSet: (data) =>
    repeat(`guardrail ${data.name}`, `Set the guardrail ${data.name}`, () =>
      call('setGuardrail', data),
    ),
  GuardrailRemoved: ({ name }) => undo(`guardrail ${name}`),
  ScopeRemoved: ({ id }) =>
    repeat(`scope ${id}`, `Remove the scope ${id}`, () => call('removeScope', { id })),
  // A call that its caller withdrew is held again too, and must not be approved.
  ApprovalSettled: ({ decisionId: id, outcome }) =>
    outcome === 'refused' || outcome === 'withdrawn' ? refusal(id) : undefined,
  AgreementSet: (terms) =>
    repeat(`agreement ${terms.name}`, `Change the agreement ${terms.name}`, async () => {
      // A new agreement only grants.
      const { inForce } = await call('showAgreement', { name: terms.name });
      if (inForce) await call('setAgreement', terms);
    }),
  AgreementRemoved: ({ name }) =>
    repeat(`agreement ${name}`, `Remove the agreement ${name}`, () =>
      call('removeAgreement', { name }),
    ),
  // It may have narrowed one that the backup holds, and a restore starts nothing.
  ObservingStarted: enforce,
  ObservingEnded: enforce,
  IssuerSet: ({ name }) =>
    byHand(
      `issuer's terms ${name}`,
      `Change the issuer ${name}`,
      'No export holds its keys. Give it again with `handfast issuer set`.',
      () => call('showIssuer', { name }),
    ),
  IssuerRemoved: ({ name }) =>
    repeat(`issuer ${name}`, `Remove the issuer ${name}`, () => call('removeIssuer', { name })),
  IdentityAdded: ({ issuer, sub, agent }) => undo(`identity ${issuer} ${agent} ${sub}`),
  IdentityRemoved: ({ issuer, sub, agent }) =>
    repeat(`identity ${issuer} ${agent} ${sub}`, `Take ${sub} from ${agent}`, () =>
      call('removeIdentity', { issuer, subject: sub, agent }),
    ),
  ChannelSet: ({ name }) =>
    byHand(
      `channel ${name}`,
      `Change the channel ${name}`,
      'No export holds its URL or secret. Give them again with `handfast channel set`.',
      () => call('showChannel', { name }),
    ),
  ChannelRemoved: ({ name }) =>
    repeat(`channel ${name}`, `Remove the channel ${name}`, () => call('removeChannel', { name })),
  LedgerKeyRotated: () =>
    byHand(
      'ledger key',
      "Replace the ledger's key",
      'The old one is back. Once the ledger signs, run `handfast audit rotate-key`.',
    ),
  // The ledger's key takes effect only by the record above.
  GatewayKeyRotated: ({ purpose }) =>
    purpose === 'checkpoint'
      ? undefined
      : byHand(
          `${purpose} key`,
          `Replace the ${purpose} key`,
          `The old one is back. Run \`handfast ${purpose === 'witness' ? 'witness rotate-key' : 'key rotate --gateway'}\`.`,
        ),
  OwnerKeyRotated: ({ name }) =>
    byHand(
      `owner's key ${name}`,
      `Replace the key of the owner ${name}`,
      `The old one is back. Run \`handfast key rotate --owner ${name} --compromised\`.`,
    ),
  RewrapStarted: () =>
    byHand(
      'master key',
      'Replace the master key',
      'The backup is under the old one. Run `handfast key rewrap` again.',
    ),
  WitnessAdded: ({ name }) =>
    byHand(
      `witness ${name}`,
      `Add the witness ${name}`,
      'No export holds its URL. Run `handfast witness add` again.',
    ),
  WitnessRemoved: ({ name }) =>
    repeat(`witness ${name}`, `Remove the witness ${name}`, () =>
      call('removeWitness', { witness: name }),
    ),
  LogWatched: ({ origin }) =>
    byHand(
      `log ${origin}`,
      `Watch ${origin}`,
      'No export holds its URL. Run `handfast witness watch` again.',
    ),
  LogUnwatched: ({ origin }) =>
    repeat(`log ${origin}`, `Stop watching ${origin}`, () => call('unwatchLog', { origin })),

  AgentAdded: narrowsNothing,
  AgentRegistered: narrowsNothing,
  ApiKeyCreated: narrowsNothing,
  ApiKeyExpiring: narrowsNothing,
  ApprovalRequested: narrowsNothing,
  BearerDisclosed: narrowsNothing,
  CallDecided: narrowsNothing,
  ConnectionAccepted: narrowsNothing,
  ConnectionExpiring: narrowsNothing,
  ConnectionProposed: narrowsNothing,
  ConnectionReinstated: narrowsNothing,
  DeliveryClaimed: narrowsNothing,
  DeliveryDeferred: narrowsNothing,
  EngineChanged: narrowsNothing,
  ExportClosed: narrowsNothing,
  GatewayInitialized: narrowsNothing,
  GatewayKeyCreated: narrowsNothing,
  GrantIssued: narrowsNothing,
  InboxItemDismissed: narrowsNothing,
  InventoryChanged: narrowsNothing,
  LedgerAlarmRaised: narrowsNothing,
  OriginDeclared: narrowsNothing,
  OwnerCreated: narrowsNothing,
  OwnerRotationFinished: narrowsNothing,
  PairingReceived: narrowsNothing,
  PairingRequested: narrowsNothing,
  PartnerInformed: narrowsNothing,
  // The next poll of the partner finds either again.
  PartnerKeyChanged: narrowsNothing,
  PartnerKeyFollowed: narrowsNothing,
  PeerAdded: narrowsNothing,
  PrincipalNotified: narrowsNothing,
  ProjectionsRebuilt: narrowsNothing,
  PushConfigured: narrowsNothing,
  PushEnded: narrowsNothing,
  // The restored database has those records again, and may be archived again.
  RecordsArchived: narrowsNothing,
  RefusalsCounted: narrowsNothing,
  RenewalBegun: narrowsNothing,
  RepresentationSigned: narrowsNothing,
  RewrapFinished: narrowsNothing,
  RuntimeCardChanged: narrowsNothing,
  RuntimeFailing: narrowsNothing,
  ScopesImported: narrowsNothing,
  SealingStopped: narrowsNothing,
  SessionStarted: narrowsNothing,
  TaskContinued: narrowsNothing,
  TaskFinished: narrowsNothing,
  TaskProgressed: narrowsNothing,
  TaskSubmitted: narrowsNothing,
  TasksRead: narrowsNothing,
  WatchedKeyChanged: narrowsNothing,
  WatchedOriginChanged: narrowsNothing,
};
