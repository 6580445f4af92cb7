import { Dialect, TaskState } from '@handfast/a2a';
import { Terms } from '@handfast/arp';
import { Publication, RegistrationStatus } from '@handfast/arpa';
import { Decision, Reason } from '@handfast/decision';
import { z } from 'zod';

// The `data` of every event, by type. Logs, taps and ledger records keep it for ever, so it holds
// nothing that a caller wrote and no secret: those go in the event's erasable content.

const agent = { name: z.string(), did: z.string() };
/** The signed card, exactly as it is served. */
const card = z.string();

export const IDENTITY_EVENTS = {
  GatewayInitialized: z.object({ publicUrl: z.string() }),
  OwnerCreated: z.object({ name: z.string(), did: z.string() }),
  AgentAdded: z.object({
    ...agent,
    owner: z.object({ name: z.string(), did: z.string() }),
    publicKey: z.string(),
    cardUrl: z.string(),
    card,
  }),
  AgentRefreshed: z.object({ ...agent, cardUrl: z.string(), card }),
};

const registered = { agentId: z.string(), did: z.string() };

export const REGISTRY_EVENTS = {
  AgentRegistered: z.object({ ...registered, name: z.string(), controller: z.string() }),
  CardPublished: z.object({ ...registered, description: z.string(), publication: Publication }),
  AgentStatusChanged: z.object({ ...registered, from: RegistrationStatus, to: RegistrationStatus }),
};

const connection = z.object({ connectionId: z.string() });

export const POLICY_EVENTS = {
  ConnectionProposed: connection.extend({ terms: Terms, termsDigest: z.string() }),
  ConnectionAccepted: connection.extend({ countersigner: z.string(), tokenDigest: z.string() }),
  ConnectionSuspended: connection,
  ConnectionResumed: connection,
  ConnectionRevoked: connection,
  BearerDisclosed: connection,
  CallDecided: Decision.omit({ errors: true }).extend({
    callee: z.string(),
    /** These four are null unless the caller presented a genuine token for this callee. */
    connectionId: z.string().nullable(),
    caller: z.string().nullable(),
    termsDigest: z.string().nullable(),
    taskId: z.string().nullable(),
    /** The digest of the callee's card, which the registry keeps as a snapshot. */
    snapshot: z.string(),
  }),
  RefusalsCounted: z.object({
    callee: z.string(),
    connectionId: z.string().nullable(),
    reason: Reason,
    count: z.int(),
    since: z.string(),
    /** The recorded decision that these refusals resembled, and that their callers were given. */
    like: z.string(),
  }),
};

const task = z.object({ taskId: z.string(), connectionId: z.string() });
const turn = task.extend({ decisionId: z.string() });
const status = turn.extend({ state: TaskState, reason: z.string().nullable() });

export const TASK_EVENTS = {
  TaskSubmitted: turn.extend({ caller: z.string(), callee: z.string(), dialect: Dialect }),
  TaskContinued: turn,
  DeliveryClaimed: task.extend({ worker: z.string() }),
  TaskProgressed: status,
  TaskFinished: status,
};

/** The union of `{type, data}` that a table of event schemas describes. */
export type EventOf<Schemas extends Record<string, z.ZodType>> = {
  [Type in keyof Schemas & string]: { type: Type; data: z.infer<Schemas[Type]> };
}[keyof Schemas & string];

export type IdentityEvent = EventOf<typeof IDENTITY_EVENTS>;
export type RegistryEvent = EventOf<typeof REGISTRY_EVENTS>;
export type PolicyEvent = EventOf<typeof POLICY_EVENTS>;
export type TaskEvent = EventOf<typeof TASK_EVENTS>;
