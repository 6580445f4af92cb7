import { Alarm, Conflict } from '@handfast/evidence';
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { WITNESSING_EVENTS } from './events/witnessing.ts';
import { pageOf } from './paging.ts';

const Source = z.enum(['partner', 'operator']).describe('Whether pairing or a command began it.');
const Name = z.string().trim().min(1).max(2_048);

export const WitnessAddress = z.object({
  url: z.string().trim().min(1).max(2_048),
  key: z.string().trim().min(1).max(320).describe('The verifier key, as text.'),
});

/** One who cosigns our ledger. */
export const Witness = z.object({
  name: z.string(),
  key: z.string(),
  url: z.string(),
  source: Source,
  size: z.int().describe('How many records it has cosigned.'),
  cosignedAt: z.string().nullable(),
  problem: z.string().nullable().describe('Why the last exchange failed, if it did.'),
});
export type Witness = z.infer<typeof Witness>;

/** A log that we cosign. */
export const WatchedLog = z.object({
  origin: z.string(),
  key: z.string(),
  url: z.string(),
  source: Source,
  size: z.int().describe('How many records we have cosigned.'),
  status: z.enum(['consistent', 'silent', ...Alarm.options]),
  heardAt: z.string().nullable(),
  problem: z.string().nullable().describe('Why it is not consistent, or could not be asked.'),
  previousKey: z.string().nullable().describe('Set once the log has a new key.'),
  newOrigin: z
    .string()
    .nullable()
    .describe('One that its host has declared, and nobody here has accepted.'),
  evidence: Conflict.nullable().describe('Of the latest alarm.'),
});
export type WatchedLog = z.infer<typeof WatchedLog>;

export const GetWitnessKey = {
  subject: 'ledger.v1.witness.key',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ key: z.string().describe('The verifier key, as text.'), name: z.string() }),
} satisfies Contract;

export const ListWitnesses = {
  subject: 'ledger.v1.witness.list',
  askedBy: ['ingress'],
  request: Empty,
  reply: pageOf(Witness),
} satisfies Contract;

export const AddWitness = {
  subject: 'ledger.v1.witness.add',
  askedBy: ['ingress'],
  request: WitnessAddress.extend({ actor: Actor }),
  reply: Witness,
  timeoutMs: 10_000,
} satisfies Contract;

export const RemoveWitness = {
  subject: 'ledger.v1.witness.remove',
  askedBy: ['ingress'],
  request: z.object({ witness: Name.describe('Its name, key or URL.'), actor: Actor }),
  reply: Witness,
} satisfies Contract;

export const GetWitnessedCheckpoint = {
  subject: 'ledger.v1.witness.checkpoint',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({
    origin: z.string(),
    checkpoint: z.string().describe('With its cosignatures.'),
    size: z.int(),
    witnesses: z.array(z.string()).describe('The names of those who cosigned it.'),
  }),
} satisfies Contract;

export const ListWatchedLogs = {
  subject: 'ledger.v1.watched-log.list',
  askedBy: ['ingress'],
  request: Empty,
  reply: pageOf(WatchedLog),
} satisfies Contract;

export const WatchLog = {
  subject: 'ledger.v1.watched-log.add',
  askedBy: ['ingress'],
  request: WitnessAddress.extend({ actor: Actor }),
  reply: WatchedLog,
  timeoutMs: 20_000,
} satisfies Contract;

export const UnwatchLog = {
  subject: 'ledger.v1.watched-log.remove',
  askedBy: ['ingress'],
  request: z.object({ origin: Name, actor: Actor }),
  reply: WatchedLog,
} satisfies Contract;

/** C2SP's `add-checkpoint`, as its HTTP bodies. */
export const AddCheckpoint = {
  subject: 'ledger.v1.watched-log.add-checkpoint',
  askedBy: ['ingress'],
  request: z.object({ body: z.string() }),
  reply: z.object({ status: z.int(), body: z.string() }),
} satisfies Contract;

/** What we last cosigned for a log, and the declarations that lead to the key which signed it. */
export const GetCosigned = {
  subject: 'ledger.v1.watched-log.cosigned',
  askedBy: ['ingress'],
  request: z.object({ originHash: z.string().regex(/^[0-9a-f]{64}$/) }),
  reply: z.object({ checkpoint: z.string(), changes: z.array(z.string()) }),
} satisfies Contract;

/** One agent for each host on which a connection that is in force has its other end. */
export const ListPartners = {
  subject: 'policy.v1.partner.list',
  askedBy: ['ledger'],
  request: Empty,
  reply: z.object({ dids: z.array(z.string()) }),
} satisfies Contract;

/** The same evidence is recorded only once. */
export const RaiseLedgerAlarm = {
  subject: 'policy.v1.partner.raise-ledger-alarm',
  askedBy: ['ledger'],
  request: WITNESSING_EVENTS.LedgerAlarmRaised.data,
  reply: Empty,
} satisfies Contract;
