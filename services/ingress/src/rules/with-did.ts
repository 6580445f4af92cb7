import type { Bus } from '@handfast/bus';
import { GetRegistration } from '@handfast/contracts';

/** The input with its agent, if it names one, given by DID. */
export async function withDid<Input extends { agent?: string | null }>(
  bus: Bus,
  input: Input,
): Promise<Input> {
  const { agent } = input;
  return agent ? { ...input, agent: (await bus.call(GetRegistration, { agent })).did } : input;
}
