import { Button, type ButtonProps, Group, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Input, Operation, Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { type About, useMay } from '../api/may.ts';
import { type Fields, Form } from '../ui/form.tsx';
import { Refused } from '../ui/states.tsx';
import { announce } from './toast.tsx';

/** What the form has to add to `about`. */
type Filling<Rest> = object extends Rest
  ? { input?: (fields: Fields) => Rest }
  : { input: (fields: Fields) => Rest };

interface Props<Name extends Operation, Named extends keyof Input<Name>> {
  operation: Name;
  /** The thing that it is for. The server is asked about it, and it is sent. */
  about?: Pick<Input<Name>, Named>;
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
export function Action<Name extends Operation, Named extends keyof Input<Name> = never>(
  props: Props<Name, Named> & NoInfer<Filling<Omit<Input<Name>, Named>>>,
): ReactNode {
  const { operation, input, label, title, confirm = label, danger, button, children } = props;
  const { about, done, onDone, outcome } = props;
  const [opened, { open, close }] = useDisclosure();
  const change = useChange(operation, (output) => {
    if (!outcome) close();
    if (done) announce(done);
    onDone?.(output);
  });
  if (!useMay(operation, about as About<Name> | undefined) && !opened) return null;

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
          <Form
            onSubmit={(fields) => change.mutate({ ...input?.(fields), ...about } as Input<Name>)}
          >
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
