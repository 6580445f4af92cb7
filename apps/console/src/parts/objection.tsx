import { Input, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { Written } from '../ui/text.tsx';

/** Says what is wrong with a form, and keeps it from being sent while it is shown. */
export function Objection({ text }: { text: string }): ReactNode {
  return (
    <Input.Error>
      <Written text={text} />
      <VisuallyHidden
        component="input"
        aria-label={text}
        tabIndex={-1}
        ref={(input: HTMLInputElement | null) => input?.setCustomValidity(text)}
      />
    </Input.Error>
  );
}
