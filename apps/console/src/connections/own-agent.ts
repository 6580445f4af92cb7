import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';

/** False until it is known, and for someone who may not look. */
export function useHasRuntime(agent: string, enabled = true): boolean {
  const may = useMay('showAgent', enabled ? { agent } : undefined);
  return Boolean(useRead('showAgent', { agent }, { enabled: enabled && may }).data?.runtime);
}

/** If so, the gateway cannot sign for the agent's owner. */
export function useKeepsOwnKey(agent: string): boolean {
  const enabled = useMay('showAgentKeys', { agent });
  const heldBy = useRead('showAgentKeys', { agent }, { enabled }).data?.owner.heldBy;
  return heldBy !== undefined && heldBy !== 'gateway';
}
