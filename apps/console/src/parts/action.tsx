import { Button, type ButtonProps, Group, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Input, Operation, Output } from '../api/client.ts';
import { useChange, useMay } from '../api/hooks.ts';
import { type Fields, Form } from '../ui/form.tsx';
import { Refused } from '../ui/states.tsx';
import { announce } from './toast.tsx';

interface Props<Name extends Operation> {
  operation: Name;
  input: (fields: Fields) => Input<Name>;
  label: string;
  title: string;
  /** The label of the button in the dialog, if it is not the same. */
  confirm?: string;
  danger?: boolean;
  button?: ButtonProps;
  /** What to announce, once it is done. */
  done?: string;
  onDone?: (output: Output<Name>) => void;
  /** Keeps the dialog open, to show this. */
  outcome?: (output: Output<Name>) => ReactNode;
  children: ReactNode;
}

/** A button that opens a dialog to make one change. It is absent for those who may not make it. */
export function Action<Name extends Operation>(props: Props<Name>): ReactNode {
  const { operation, input, label, title, confirm = label, danger, button, children } = props;
  const { done, onDone, outcome } = props;
  const [opened, { open, close }] = useDisclosure();
  const change = useChange(operation, (output) => {
    if (!outcome) close();
    if (done) announce(done);
    onDone?.(output);
  });
  if (!useMay()(operation)) return null;

  return (
    <>
      <Button
        variant="default"
        c={danger ? 'var(--bad)' : undefined}
        {...button}
        onClick={() => (change.reset(), open())}
      >
        {label}
      </Button>
      <Modal
        opened={opened}
        onClose={() => change.isPending || close()}
        onExitTransitionEnd={change.reset}
        closeOnClickOutside={false}
        title={title}
        size={520}
      >
        {outcome && change.isSuccess ? (
          <div className="stack">
            {outcome(change.data)}
            <Group justify="end">
              <Button variant="default" onClick={close} autoFocus>
                Done
              </Button>
            </Group>
          </div>
        ) : (
          <Form onSubmit={(fields) => change.mutate(input(fields))}>
            {children}
            <Refused error={change.error} />
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={close} disabled={change.isPending}>
                Cancel
              </Button>
              <Button type="submit" color={danger ? 'red' : undefined} loading={change.isPending}>
                {confirm}
              </Button>
            </Group>
          </Form>
        )}
      </Modal>
    </>
  );
}

export const PRIMARY: ButtonProps = { variant: 'filled' };
export const SMALL: ButtonProps = { size: 'xs' };
