export const STATES = [
  'submitted',
  'working',
  'input_required',
  'auth_required',
  'completed',
  'failed',
  'canceled',
  'rejected',
];

export const stateOf = (state: string): string => state.replace('TASK_STATE_', '').toLowerCase();

export const isOver = ({ state }: { state: string }): boolean =>
  ['completed', 'failed', 'canceled', 'rejected'].includes(stateOf(state));
