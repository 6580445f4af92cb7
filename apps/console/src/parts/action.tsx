import { Button, type ButtonProps, Group, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import type { Input, Operation, Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { type About, useMay } from '../api/may.ts';
import { type Fields, Form } from '../ui/form.tsx';
import { Refused } from '../ui/states.tsx';
import { useFocusKeeper } from './focus.ts';
import { announce } from './toast.tsx';

/** What the form has to add to `about`. */
type Filling<Rest> =
  Record<never, never> extends Rest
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
  // A change of `keepMounted` can empty the form, so that stays on until the dialog has faded.
  const [isInView, setInView] = useState(false);
  const [opened, { open, close }] = useDisclosure(false, { onOpen: () => setInView(true) });
  const change = useChange(operation, (output) => {
    if (!outcome) close();
    if (done) announce(done);
    onDone?.(output);
  });
  const keepFocus = useFocusKeeper();
  const may = useMay(operation, about as About<Name> | undefined);
  if (!may && !opened && !change.isPending) return null;

  function submit(fields: Fields): void {
    // The form is still there while the dialog fades.
    if (change.isSuccess) return;
    // The dialog may have been closed meanwhile, and comes back if there is something to read.
    change.mutate({ ...input?.(fields), ...about } as Input<Name>, {
      onSettled: (_, error) => (error || outcome) && open(),
    });
  }

  function leave(): void {
    if (change.isPending) announce('It is still under way.');
    close();
  }

  function forget(): void {
    if (!change.isPending) change.reset();
  }

  return (
    <>
      <Button
        variant="default"
        c={danger ? 'var(--bad)' : undefined}
        {...button}
        onClick={({ currentTarget }) => (keepFocus(currentTarget), forget(), open())}
      >
        {label}
      </Button>
      <Modal
        opened={opened}
        onClose={leave}
        keepMounted={isInView || change.isPending}
        onExitTransitionEnd={() => (setInView(false), forget())}
        closeOnClickOutside={false}
        title={title}
        size={520}
      >
        {outcome && change.isSuccess ? (
          <div className="stack">
            {outcome(change.data)}
            <Group justify="end">
              {/* The second half of a double click must not dismiss a secret. */}
              <Button variant="default" onClick={({ detail }) => detail > 1 || close()} autoFocus>
                Done
              </Button>
            </Group>
          </div>
        ) : (
          <Form onSubmit={submit}>
            {children}
            <Refused error={change.error} />
            <Group justify="end" gap="xs">
              <Button variant="default" onClick={leave}>
                {change.isPending ? 'Hide' : 'Cancel'}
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
