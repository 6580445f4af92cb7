import { Button, Group } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Input, Operation, Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { Form } from '../ui/form.tsx';
import { isRefusal } from '../ui/http.ts';
import { Loaded, Refused } from '../ui/states.tsx';
import { Dialog } from './dialog.tsx';

interface Props<Name extends Operation, Trial> {
  operation: Name;
  input: Input<Name>;
  title: string;
  confirm: string;
  /** It stops something, and so does not wait for the trial. */
  danger?: boolean;
  trial: UseQueryResult<Trial>;
  children: (trial: Trial) => ReactNode;
  onClose: () => void;
  onDone: (output: Output<Name>) => void;
}

/** A dialog that shows what the server says a change would do, before the change is made. */
export function Review<Name extends Operation, Trial>(props: Props<Name, Trial>): ReactNode {
  const { operation, input, title, confirm, danger, trial, children, onClose, onDone } = props;
  const change = useChange(operation, (output) => (onClose(), onDone(output)));
  const refusal = isRefusal(trial.error) ? trial.error : null;
  const isBarred = danger ? refusal?.status === 403 : !trial.isSuccess;
  return (
    <Dialog onClose={onClose} closeOnClickOutside={false} title={title} size={640}>
      <Form onSubmit={() => change.mutate(input)}>
        {!refusal && <Loaded query={trial}>{children}</Loaded>}
        <Refused error={change.error ?? refusal} />
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {change.isPending ? 'Hide' : 'Back'}
          </Button>
          <Button
            type="submit"
            color={danger ? 'red' : undefined}
            disabled={isBarred}
            loading={change.isPending}
          >
            {confirm}
          </Button>
        </Group>
      </Form>
    </Dialog>
  );
}
