import { hasPlaceholder, type Obligation } from '@handfast/arp';
import type { z } from 'zod';
import { PARAMS } from './params.ts';

type Params = typeof PARAMS;

/** An obligation that the gateway meets itself, with its parameters read. */
export type Duty = {
  [Type in keyof Params]: { type: Type } & z.output<Params[Type]>;
}[keyof Params];

export interface Duties {
  gateway: Duty[];
  /** Only a runtime that is declared to honour these can meet them. */
  runtime: Obligation[];
  /** Nobody can meet these. */
  faults: { type: string; problem: string }[];
}

const isOurs = (type: string): type is keyof Params => Object.hasOwn(PARAMS, type);
const shapeOf = ({ type, params }: Obligation): string =>
  [type, ...Object.keys(params).sort()].join();

export function isConsent(duty: Duty): duty is Extract<Duty, { max_age_seconds: number }> {
  return duty.type === 'require_principal_confirmation' || duty.type === 'require_fresh_consent';
}

/** The seconds for which `delete_after` lets content be kept, if the terms have it. */
export function lifetimeUnder(obligations: Obligation[]): number | undefined {
  const asked = obligations.filter(({ type }) => type === 'delete_after');
  if (asked.length === 0) return undefined;
  const seconds = dutiesOf(asked).gateway.flatMap((duty) =>
    'ttl_seconds' in duty ? duty.ttl_seconds : [],
  );
  return seconds.length > 0 ? Math.min(...seconds) : undefined;
}

function read(obligations: Obligation[]): Duties {
  const duties: Duties = { gateway: [], runtime: [], faults: [] };
  const filled = new Set(obligations.filter((one) => !hasPlaceholder(one)).map(shapeOf));
  for (const obligation of obligations) {
    const { type, params } = obligation;
    if (hasPlaceholder(obligation)) {
      if (!filled.has(shapeOf(obligation)))
        duties.faults.push({ type, problem: 'a placeholder has no value' });
    } else if (isOurs(type)) {
      const { data, error } = PARAMS[type].safeParse(params);
      if (data) duties.gateway.push({ ...data, type } as Duty);
      for (const { path, message } of error?.issues.slice(0, 1) ?? [])
        duties.faults.push({ type, problem: [path.join('.'), message].filter(Boolean).join(': ') });
    } else {
      duties.runtime.push(obligation);
    }
  }
  return duties;
}

const known = new WeakMap<Obligation[], Duties>();

/** Sorts signed obligations by who can meet them. One with a placeholder yields to its filled copy. */
export function dutiesOf(obligations: Obligation[]): Duties {
  const duties = known.get(obligations) ?? read(obligations);
  known.set(obligations, duties);
  return duties;
}
