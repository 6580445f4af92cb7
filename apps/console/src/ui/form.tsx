import type { ReactNode } from 'react';

/** A form's fields by name, trimmed. One that was left empty is absent. */
export type Fields = Partial<Record<string, string>>;

interface Props {
  onSubmit: (fields: Fields) => void;
  children: ReactNode;
}

export function Form({ onSubmit, children }: Props): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        const filled = [...new FormData(event.currentTarget)].flatMap(([name, value]) =>
          typeof value === 'string' && value.trim() ? [[name, value.trim()]] : [],
        );
        onSubmit(Object.fromEntries(filled) as Fields);
      }}
    >
      {children}
    </form>
  );
}
