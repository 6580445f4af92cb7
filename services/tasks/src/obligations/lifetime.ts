import type { Turn } from '@handfast/contracts';
import { dutiesOf } from '@handfast/obligations';

/** The seconds for which `delete_after` lets a finished task be kept, if the terms have it. */
export function lifetimeOf(turn: Turn | undefined): number | undefined {
  const asked = turn?.permit?.obligations.filter(({ type }) => type === 'delete_after');
  if (!asked?.length) return undefined;
  const seconds = dutiesOf(asked).gateway.flatMap((duty) =>
    'ttl_seconds' in duty ? duty.ttl_seconds : [],
  );
  return seconds.length > 0 ? Math.min(...seconds) : undefined;
}
