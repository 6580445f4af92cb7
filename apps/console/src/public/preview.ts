import type { InvitationPreview } from '@handfast/contracts';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { fetchJson } from '../ui/http.ts';

export const CLOSINGS: Record<NonNullable<InvitationPreview['closedAs']>, string> = {
  accepted: 'It has been accepted.',
  declined: 'It has been declined.',
  withdrawn: 'The owner has withdrawn it.',
  expired: 'It has expired, or the connection that it would renew has ended.',
};

export function usePreview(invitation: string): UseQueryResult<InvitationPreview> {
  return useQuery({
    queryKey: ['invitation', invitation],
    queryFn: () => fetchJson<InvitationPreview>('/pair/review', { body: { invitation } }),
  });
}
