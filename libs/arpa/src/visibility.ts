// The one visibility rule: a caller sees a publication if they share an audience.
import { z } from 'zod';
import type { Publication } from './publication.ts';

/** Who is asking. Null for an anonymous caller. */
export const Viewer = z
  .object({
    actor: z.string(),
    role: z.string(),
    tenant: z.string().nullable(),
    agent: z.string().nullable(),
    /** The DIDs of an owner's agents. It sees what a key of any of them would. */
    owned: z.array(z.string()).optional(),
  })
  .nullable();
export type Viewer = z.infer<typeof Viewer>;

/** Operators see everything, so they need no audience. */
export function isOperator(viewer: Viewer): boolean {
  return ['admin', 'auditor', 'responder'].includes(viewer?.role ?? '');
}

export function audiencesOfViewer(viewer: Viewer): string[] {
  if (!viewer) return ['public'];
  const { actor, tenant, agent, owned = [] } = viewer;
  const named = [actor, ...(agent ? [agent] : []), ...owned].map((name) => `named:${name}`);
  return ['public', 'authenticated', ...named, ...(tenant ? [`tenant:${tenant}`] : [])];
}

type Disclosure = Pick<Publication, 'disclosureClass' | 'tenant'>;

export function audiencesOf(publication: Publication): string[] {
  const { disclosureClass, tenant, publisher, grantees = [] } = publication;
  if (disclosureClass === 'public') return ['public'];
  if (disclosureClass === 'authenticated-extended') return ['authenticated'];
  if (disclosureClass === 'tenant-specific') return [`tenant:${tenant}`];
  return [...new Set([publisher, ...grantees])].map((name) => `named:${name}`);
}

/** An agent has one current publication in each slot. */
export function slotOf({ disclosureClass, tenant }: Disclosure): string {
  return disclosureClass === 'tenant-specific' ? `${disclosureClass} ${tenant}` : disclosureClass;
}
