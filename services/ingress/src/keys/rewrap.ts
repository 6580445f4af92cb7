import type { OutputOf, ROUTES } from '@handfast/admin-api';
import type { Bus } from '@handfast/bus';
import {
  FinishRewrap,
  GetMasterKey,
  type LogName,
  LOGS,
  rewrapLogOf,
  StartRewrap,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';

/** A replica that lacks the new master key would open nothing from the first step on. */
async function assertAgreed(bus: Bus): Promise<void> {
  const replicas = await bus.callEach(GetMasterKey, {});
  const keys = [...new Set(replicas.map(({ masterKey }) => masterKey))].sort();
  if (keys.length === 1) return;
  throw invalidRequest(
    `The replicas of identity have different master keys (${keys.join(', ')}). Try again once all have been started with the new one.`,
  );
}

/** It goes on to the head as it is at the last step, since new events may copy old secrets. */
async function rewrapLog(bus: Bus, log: LogName): Promise<number> {
  for (let [after, total] = [0, 0]; ;) {
    const { through, head, secrets } = await bus.call(rewrapLogOf(log), { after });
    [after, total] = [through, total + secrets];
    if (through >= head && secrets === 0) return total;
  }
}

/** Each step leaves every secret readable, so it may be cut off anywhere, and run again. */
export async function rewrap(
  bus: Bus,
  { newKey, actor }: { newKey: boolean; actor: string },
): Promise<OutputOf<typeof ROUTES.rewrap>> {
  await assertAgreed(bus);
  const { dataKey, resumed } = await bus.call(StartRewrap, { newKey, actor });
  // Each replica unwraps the new data key now, and not when a call needs it.
  await bus.callEach(GetMasterKey, {});
  let secrets = 0;
  for (const log of LOGS) secrets += await rewrapLog(bus, log);
  return { ...(await bus.call(FinishRewrap, { dataKey, secrets, actor })), secrets, resumed };
}
