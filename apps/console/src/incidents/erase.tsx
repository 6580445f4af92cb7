import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Input, Output } from '../api/client.ts';
import { useMay } from '../api/may.ts';
import { instantOf } from '../audit/times.ts';
import { Action } from '../parts/action.tsx';
import { ConnectionLink } from '../parts/links.tsx';
import type { Fields } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { countOf } from '../ui/words.ts';
import { useIsHeld } from './holds.tsx';

function Erased({ tasks, inputs, held }: Output<'erase'>): ReactNode {
  return (
    <>
      <p>
        {tasks + inputs === 0
          ? 'Nothing was found to erase.'
          : `Erased: the content of ${countOf(tasks, 'task')}, and the inputs of ${countOf(inputs, 'decision')}.`}
      </p>
      {held.length > 0 && (
        <Notice tone="wait" title="A legal hold spared whatever these connections have">
          {held.map((id) => (
            <div key={id}>
              <ConnectionLink id={id} />
            </div>
          ))}
        </Notice>
      )}
    </>
  );
}

interface Props {
  label: string;
  title: string;
  input: (fields: Fields) => Input<'erase'>;
  /** Only those on this connection. */
  connection?: string;
  /** The page itself then shows that it is erased. */
  done?: string;
  children: ReactNode;
}

function Erase({ connection, done, children, ...action }: Props): ReactNode {
  const may = useMay('erase');
  const isHeld = useIsHeld(connection, may);
  if (!may || isHeld === undefined) return null;
  if (isHeld) return <Status value="held" label="Under a legal hold" />;
  return (
    <Action
      operation="erase"
      confirm="Erase for good"
      danger
      {...action}
      done={done}
      outcome={done ? undefined : (erased) => <Erased {...erased} />}
    >
      {children}
      <p className="dim">
        This cannot be undone. The records stay, with who called whom, when, and the verdict.
        Backups, archives, earlier exports and what an agent has kept are not reached.
      </p>
    </Action>
  );
}

/** Each of these asks which, unless it is told. */
export function EraseTask({
  task,
  connection,
  label = 'Erase',
}: {
  task?: string;
  connection?: string;
  label?: string;
}): ReactNode {
  return (
    <Erase
      label={label}
      title="Erase a task's content?"
      connection={connection}
      done={task && 'The content is erased.'}
      input={(fields) => ({ task: task ?? fields.task })}
    >
      {!task && <TextInput name="task" label="Task's id" required data-autofocus />}
      <p>
        Every message and reply of the task goes, and so do the inputs of its decisions. If it is
        still running, it is canceled first.
      </p>
    </Erase>
  );
}

export function EraseUser({ user }: { user?: string }): ReactNode {
  return (
    <Erase
      label={user ? 'Erase this user' : 'Erase a user'}
      title="Erase an end user's calls?"
      input={(fields) => ({ user: user ?? fields.user })}
    >
      {user ? (
        <p>
          <b>
            <Written text={user} />
          </b>
        </p>
      ) : (
        <TextInput
          name="user"
          label="End user"
          description="The subject of their token."
          required
          data-autofocus
        />
      )}
      <p>
        Every task in which they had a turn goes, with their id and addresses, on any connection and
        from any time. Those still running are canceled first.
      </p>
    </Erase>
  );
}

export function EraseConnection(): ReactNode {
  return (
    <Erase
      label="Erase a connection's calls"
      title="Erase a connection's calls?"
      input={({ connection }) => ({ connection })}
    >
      <TextInput
        name="connection"
        label="Connection"
        placeholder="conn_…"
        required
        data-autofocus
      />
      <p>
        Those still running are canceled first. The connection stays in force, and the calls of
        those that it renewed stay too.
      </p>
    </Erase>
  );
}

export function EraseOld(): ReactNode {
  return (
    <Erase
      label="Erase old calls"
      title="Erase old calls?"
      input={({ before }) => ({ before: instantOf(before) })}
    >
      <TextInput name="before" type="datetime-local" label="Before" required data-autofocus />
      <p>On every connection that no legal hold covers. Tasks that have not ended are spared.</p>
    </Erase>
  );
}
