import { z } from 'zod';
import { HistoricalEffect, type RegistrationStatus, type TransitionDetails } from './lifecycle.ts';
import { StatusDocument } from './status.ts';

export const MaterialEvent = z.object({
  event_type: z.string(),
  effective_at: z.string(),
  historical_effect: HistoricalEffect,
  reason_code: z.string(),
  evidence_reference: z.string().nullish(),
});
export type MaterialEvent = z.infer<typeof MaterialEvent>;

/** ARPA closes this schema. */
export const HistoricalResolution = z.object({
  subject: z.string(),
  requested_time: z.string(),
  evaluation_time: z.string(),
  state_at_requested_time: StatusDocument,
  current_state: StatusDocument,
  reconstruction_status: z.string(),
  selected_records: z.array(
    z.object({
      record_id: z.string(),
      version: z.string(),
      effective_from: z.string(),
      effective_until: z.string().nullable(),
      digest: z.string(),
    }),
  ),
  later_material_events: z.array(MaterialEvent),
  historical_effect: HistoricalEffect,
  retention: z.object({ evidence_available: z.boolean(), status: z.string() }),
  evidence: z.object({ references: z.array(z.string()), integrity_status: z.string() }),
  warnings: z.array(z.string()),
});
export type HistoricalResolution = z.infer<typeof HistoricalResolution>;

/** A change reaches into the past only if that is declared, with a governance basis. */
export function effectOf(
  to: RegistrationStatus,
  { historicalEffect: declared, basis }: TransitionDetails,
): { effect: HistoricalEffect; basis?: string; warning?: string } {
  if (declared !== 'retroactive' && declared !== 'governance_defined')
    return { effect: declared ?? (to === 'active' ? 'none' : 'prospective') };
  return basis
    ? { effect: declared, basis, warning: 'retroactive_effect_governed' }
    : { effect: 'indeterminate', warning: 'retroactive_effect_unresolved' };
}

export function gravestOf(effects: HistoricalEffect[]): HistoricalEffect {
  return HistoricalEffect.options.findLast((effect) => effects.includes(effect)) ?? 'none';
}
