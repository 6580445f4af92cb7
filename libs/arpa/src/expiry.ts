export interface Dated {
  status: string;
  effective_until: string | null;
}

/** A grant or a recognition keeps its stored status past its end, which no event marks. */
export function statusAt({ status, effective_until: until }: Dated, now: number): string {
  const isOver = until && Date.parse(until) <= now;
  return isOver && (status === 'active' || status === 'suspended') ? 'expired' : status;
}
