import type { SharedGateway } from '../support/shared-gateway.ts';

/** How many of a task's receivers may still be posted to. */
export async function pushesOwedFor(gateway: Pick<SharedGateway, 'session'>, taskId: string) {
  const db = await gateway.session();
  const owed = db.query('select from tasks.pushes where task_id = $1', [taskId]);
  return (await owed.finally(() => db.end())).rowCount;
}
