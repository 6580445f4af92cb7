import { randomUUID } from 'node:crypto';
import { EventLog, migrate, openDatabase } from '@handfast/event-log';
import { createDatabase } from '@handfast/testing/databases';
import { expect, it, onTestFinished } from 'vitest';
import { migrations } from '../migrations.ts';
import { tasksProjection } from './tasks.projection.ts';

it('leaves the table alone when an append conflicts, and lets the log say so', async () => {
  const url = await createDatabase();
  await migrate(url, 'tasks', migrations);
  const db = openDatabase(url, 'tasks');
  onTestFinished(() => db.destroy());
  const log = new EventLog(db, [tasksProjection], () => {});
  const data = { taskId: randomUUID(), connectionId: 'c', callee: 'did:web:a', worker: null };
  const append = (version, type, state) =>
    log.append('task', version, [{ type, data: { ...data, state } }]);

  const [{ time }] = await append(0, 'TaskSubmitted');
  for (const [version, type] of [
    [0, 'TaskSubmitted'],
    [0, 'TaskFinished'],
    [5, 'TaskFinished'],
    [5, 'TaskErased'],
  ]) {
    await expect(append(version, type, 'TASK_STATE_FAILED')).rejects.toMatchObject({
      code: 'version_conflict',
    });
  }
  expect(await db.selectFrom('tasks').selectAll().execute()).toMatchObject([
    { version: 1, state: 'TASK_STATE_SUBMITTED', updated_at: new Date(time) },
  ]);
});
