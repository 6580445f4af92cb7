import type { ComponentType } from 'react';
import { ApiKeysPage } from '../access/api-keys-page.tsx';
import { SessionsPage } from '../access/sessions-page.tsx';
import { AgentPage } from '../agents/agent-page.tsx';
import { AgentsPage } from '../agents/agents-page.tsx';
import { AgreementPage } from '../agreements/agreement-page.tsx';
import { AgreementsPage } from '../agreements/agreements-page.tsx';
import { TeamsPage } from '../agreements/teams-page.tsx';
import { ChangeAgreementPage, NewAgreementPage } from '../agreements/write-page.tsx';
import type { Operation } from '../api/client.ts';
import { ApprovalPage } from '../approvals/approval-page.tsx';
import { ApprovalsPage } from '../approvals/approvals-page.tsx';
import { AuditPage } from '../audit/audit-page.tsx';
import { DecisionPage } from '../audit/decision-page.tsx';
import { ChannelsPage } from '../channels/channels-page.tsx';
import { ConnectionPage } from '../connections/connection-page.tsx';
import { ConnectionsPage } from '../connections/connections-page.tsx';
import { InvitationPage } from '../connections/invitation-page.tsx';
import { ProposePage } from '../connections/propose-page.tsx';
import { RenewPage } from '../connections/renew-page.tsx';
import { ErasurePage } from '../incidents/erasure-page.tsx';
import { IncidentsPage } from '../incidents/incidents-page.tsx';
import { IssuerPage } from '../issuers/issuer-page.tsx';
import { IssuersPage } from '../issuers/issuers-page.tsx';
import { ChangeIssuerPage, NewIssuerPage } from '../issuers/write-page.tsx';
import { KeysPage } from '../keys/keys-page.tsx';
import { ObservingPage } from '../observing/observing-page.tsx';
import { OverviewPage } from '../overview/overview-page.tsx';
import { GuardrailPage, NewGuardrailPage } from '../policy/guardrail-page.tsx';
import { PolicyPage } from '../policy/policy-page.tsx';
import { EntryPage } from '../registry/entry-page.tsx';
import { RegistryPage } from '../registry/registry-page.tsx';
import { TaskPage } from '../tasks/task-page.tsx';
import { TasksPage } from '../tasks/tasks-page.tsx';
import { WitnessesPage } from '../witnesses/witnesses-page.tsx';

/** A page with a `tab` is linked from the section's other such pages. */
type Page = [path: string, page: ComponentType, needs: Operation, tab?: string];

export interface Section {
  label: string;
  /** An SVG path, in a square of 20. */
  icon: string;
  /** The first is the one in the navigation. */
  pages: [Page, ...Page[]];
}

export const SECTIONS: Section[] = [
  {
    label: 'Overview',
    icon: 'M4 16.5v-5M10 16.5v-13M16 16.5v-9',
    pages: [['/', OverviewPage, 'summarise']],
  },
  {
    label: 'Agents',
    icon: 'M10 2.5l6.5 3.75v7.5L10 17.5l-6.5-3.75v-7.5zM12 10a2 2 0 1 1-4 0 2 2 0 0 1 4 0',
    pages: [
      ['/agents', AgentsPage, 'listAgents'],
      ['/agents/:name', AgentPage, 'showAgent'],
    ],
  },
  {
    label: 'Connections',
    icon: 'M3 6.5h13M13 3.5l3 3-3 3M17 13.5H4M7 10.5l-3 3 3 3',
    pages: [
      ['/connections', ConnectionsPage, 'listConnections'],
      ['/connections/new', ProposePage, 'proposeConnection'],
      ['/connections/:id/renew', RenewPage, 'proposeConnection'],
      ['/connections/:id', ConnectionPage, 'showConnection'],
      ['/invitation', InvitationPage, 'reviewInvitation'],
    ],
  },
  {
    label: 'Agreements',
    icon: 'M12.5 10a5 5 0 1 1-10 0 5 5 0 0 1 10 0M17.5 10a5 5 0 1 1-10 0 5 5 0 0 1 10 0',
    pages: [
      ['/agreements', AgreementsPage, 'listAgreements', 'Agreements'],
      ['/agreements/teams', TeamsPage, 'showCallGrid', 'Who may call whom'],
      ['/agreements/observing', ObservingPage, 'listObserved', 'Observing'],
      ['/agreements/new', NewAgreementPage, 'setAgreement'],
      ['/agreements/show/:name', AgreementPage, 'showAgreement'],
      ['/agreements/change/:name', ChangeAgreementPage, 'setAgreement'],
    ],
  },
  {
    label: 'Approvals',
    icon: 'M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0M7 10.2l2 2 4-4.2',
    pages: [
      ['/approvals', ApprovalsPage, 'listApprovals'],
      ['/approvals/:id', ApprovalPage, 'showApproval'],
    ],
  },
  {
    label: 'Tasks',
    icon: 'M2.5 10h3.5l2.5-6 3 12 2.5-6h3.5',
    pages: [
      ['/tasks', TasksPage, 'listTasks'],
      ['/tasks/:id', TaskPage, 'showTask'],
    ],
  },
  {
    label: 'Audit',
    icon: 'M4.5 2.5h7l4 4v11h-11zM7.5 10h5M7.5 13.5h5',
    pages: [
      ['/audit', AuditPage, 'listRecords', 'Records'],
      ['/audit/incidents', IncidentsPage, 'listFreezes', 'Incidents'],
      ['/audit/erasure', ErasurePage, 'listLegalHolds', 'Erasure and holds'],
      ['/audit/witnesses', WitnessesPage, 'listWitnesses', 'Witnesses'],
      ['/audit/:id', DecisionPage, 'explainDecision'],
    ],
  },
  {
    label: 'Policy',
    icon: 'M10 2.5l6 2.3v5c0 3.7-2.5 6.3-6 7.7-3.5-1.4-6-4-6-7.7v-5z',
    pages: [
      ['/policy', PolicyPage, 'listGuardrails'],
      ['/policy/new', NewGuardrailPage, 'tryDraft'],
      ['/policy/guardrails/:name', GuardrailPage, 'showGuardrail'],
    ],
  },
  {
    label: 'Registry',
    icon: 'M3.5 3.5h5v5h-5zM11.5 3.5h5v5h-5zM3.5 11.5h5v5h-5zM11.5 11.5h5v5h-5z',
    pages: [
      ['/registry', RegistryPage, 'searchPublications'],
      ['/registry/entry', EntryPage, 'resolveAgent'],
    ],
  },
  {
    label: 'Settings',
    icon: 'M10 13a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0M9 10.5l7-7M13.5 6l2.5 2.5',
    pages: [
      ['/access', ApiKeysPage, 'listApiKeys', 'API keys'],
      ['/access/sessions', SessionsPage, 'listSessions', 'Sessions'],
      ['/access/issuers', IssuersPage, 'listIssuers', 'Issuers'],
      ['/access/new-issuer', NewIssuerPage, 'setIssuer'],
      ['/access/issuers/:name', IssuerPage, 'showIssuer'],
      ['/access/issuers/:name/change', ChangeIssuerPage, 'setIssuer'],
      ['/access/channels', ChannelsPage, 'listChannels', 'Channels'],
      ['/access/keys', KeysPage, 'showMasterKey', 'Gateway keys'],
    ],
  },
];

/** The sections whose first page a person may open, each with only the pages that they may. */
export function sectionsFor(operations: string[]): Section[] {
  const opens = ([, , needs]: Page): boolean => operations.includes(needs);
  return SECTIONS.flatMap(({ pages: [first, ...others], ...section }) =>
    opens(first) ? { ...section, pages: [first, ...others.filter(opens)] } : [],
  );
}
