import type { Arguments } from '../admin/client.ts';
import { UsageError } from '../usage.ts';

type Grant = Arguments<'issueGrant'>;
type Lists = Partial<
  Record<'resource' | 'purpose' | 'jurisdiction' | 'prohibit' | 'delegate', string[]>
>;

export interface GrantOptions extends Lists {
  agent: string;
  principal?: string;
  action: string[];
  currency?: string;
  perTransaction?: number;
  aggregate?: number;
  approvalAbove?: number;
  approver: string;
  delegation?: Grant['delegation_mode'];
  parent?: string;
  expires?: string;
}

export function grantOf(options: GrantOptions): Grant {
  const { agent, principal, parent, currency, perTransaction, aggregate, approvalAbove, delegate } =
    options;
  if (!principal && !parent)
    throw new UsageError('Give --principal, or --parent to delegate a grant.');
  const hasLimits = [currency, perTransaction, aggregate].some((value) => value !== undefined);
  return {
    agent,
    principal,
    action_classes: options.action,
    resource_scope: options.resource,
    purpose_scope: options.purpose,
    jurisdiction_scope: options.jurisdiction,
    prohibitions: options.prohibit,
    limits: hasLimits ? { currency, per_transaction: perTransaction, aggregate } : undefined,
    required_approvals:
      approvalAbove === undefined
        ? undefined
        : [{ condition: `amount > ${approvalAbove}`, approval: options.approver }],
    delegation_mode: options.delegation ?? (delegate && 'delegable_to_named_agents'),
    delegates: delegate,
    derives_from: parent,
    effective_until: options.expires,
  };
}
