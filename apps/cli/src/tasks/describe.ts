import type { Page, TaskSummary, TaskTimeline } from '@handfast/contracts';
import { describePage } from '../admin/paging.ts';
import { columns, fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';

const stateName = (state: string): string =>
  state.replace('TASK_STATE_', '').toLowerCase().replace('_', '-');

const stateOf = ({ state, waitsFor }: TaskSummary): string =>
  waitsFor ? `${stateName(state)} (waits for ${waitsFor})` : stateName(state);

export function describeTasks(page: Page<TaskSummary>): string[] {
  return describePage(page, {
    headers: ['UPDATED', 'ID', 'STATE', 'CONNECTION', 'AGENT'],
    row: (task) => [
      formatTime(task.updatedAt),
      task.id,
      stateOf(task),
      task.connectionId,
      task.callee,
    ],
    empty: 'There are no such tasks.',
  });
}

function detailOf({ type, data }: TaskTimeline['events'][number]): string {
  const { state, reason, waitsFor, decisionId } = data;
  const isTurn = type === 'TaskSubmitted' || type === 'TaskContinued';
  const words = isTurn ? ['decision', decisionId] : [state, reason, waitsFor];
  const [first = '', ...rest] = words.filter((word) => typeof word === 'string');
  return [state ? stateName(first) : first, ...rest].join(' ');
}

export function describeTask(task: TaskTimeline): string[] {
  const rows = task.events.map((event) => [formatTime(event.time), event.type, detailOf(event)]);
  return [
    ...fields({
      Task: task.id,
      State: stateOf(task),
      Reason: task.reason ?? undefined,
      'Caller was told': task.told,
      Caller: task.caller,
      Agent: task.callee,
      Connection: task.connectionId,
      Content: task.erased ? 'erased' : undefined,
    }),
    '',
    ...columns([['TIME', 'EVENT', 'DETAIL'], ...rows]),
    ...(task.omitted > 0 ? ['', `${task.omitted} events in the middle are left out.`] : []),
  ];
}
