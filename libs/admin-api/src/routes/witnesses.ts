import {
  AddWitness,
  GetWitnessedCheckpoint,
  GetWitnessKey,
  ListWatchedLogs,
  ListWitnesses,
  RemoveWitness,
  UnwatchLog,
  WatchLog,
  WitnessAddress,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

/** The lists name every partner of the gateway, so they are not for an owner. */
export const WITNESS_ROUTES = {
  showWitnessKey: forwardTo(GetWitnessKey, {
    method: 'GET',
    path: '/v1/witness/key',
    summary: "Show the key that verifies this gateway's cosignatures.",
    roles: ['auditor'],
    input: z.object({}),
  }),
  listWitnesses: forwardTo(ListWitnesses, {
    method: 'GET',
    path: '/v1/witnesses',
    summary: 'List those who cosign this ledger.',
    roles: ['auditor'],
    input: z.object({}),
  }),
  addWitness: forwardTo(AddWitness, {
    method: 'POST',
    path: '/v1/witnesses',
    summary: 'Submit checkpoints to a C2SP witness.',
    input: WitnessAddress,
    timeoutMs: AddWitness.timeoutMs,
  }),
  removeWitness: forwardTo(RemoveWitness, {
    method: 'POST',
    path: '/v1/witnesses/remove',
    summary: 'Stop submitting checkpoints to a witness.',
    input: RemoveWitness.request.omit({ actor: true }),
  }),
  showWitnessedCheckpoint: forwardTo(GetWitnessedCheckpoint, {
    method: 'GET',
    path: '/v1/audit/witnessed',
    summary: 'Show the latest checkpoint that a witness has cosigned.',
    roles: ['auditor'],
    input: z.object({}),
  }),
  listWatchedLogs: forwardTo(ListWatchedLogs, {
    method: 'GET',
    path: '/v1/witness/logs',
    summary: 'List the logs that this gateway cosigns, with any evidence against them.',
    roles: ['auditor'],
    input: z.object({}),
  }),
  watchLog: forwardTo(WatchLog, {
    method: 'POST',
    path: '/v1/witness/logs',
    summary: 'Cosign a log, or accept its new origin.',
    input: WitnessAddress,
    timeoutMs: WatchLog.timeoutMs,
  }),
  unwatchLog: forwardTo(UnwatchLog, {
    method: 'POST',
    path: '/v1/witness/logs/remove',
    summary: 'Stop cosigning a log.',
    input: UnwatchLog.request.omit({ actor: true }),
  }),
} as const satisfies Record<string, Route>;
