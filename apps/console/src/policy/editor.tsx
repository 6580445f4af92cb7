import './editor.css';
import { type ReactNode, useId, useRef } from 'react';
import type { Output } from '../api/client.ts';
import { Written } from '../ui/text.tsx';

type Fault = Output<'validatePolicy'>['errors'][number];

interface Props {
  source: string;
  onChange: (source: string) => void;
  /** Absent while the text has not been checked. */
  faults?: Fault[];
  warnings?: Fault[];
}

function Line({ text, column }: { text: string; column?: number }): ReactNode {
  if (column === undefined) return text;
  const before = text.slice(0, column - 1);
  const [token = ''] = /^(\w+|.)/u.exec(text.slice(before.length)) ?? [];
  return (
    <>
      {before}
      <mark>{token || ' '}</mark>
      {text.slice(before.length + token.length)}
    </>
  );
}

export function CedarEditor({ source, onChange, faults, warnings = [] }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const verdictId = useId();
  const lines = source.split('\n');

  function goTo({ line = 1, column = 1 }: Fault): void {
    const offset = lines
      .slice(0, line - 1)
      .reduce((sum, text) => sum + text.length + 1, column - 1);
    field.current?.focus();
    field.current?.setSelectionRange(offset, offset);
  }

  return (
    <div className="stack tight">
      <div className="editor">
        <div aria-hidden>
          {lines.map((text, index) => {
            const fault = faults?.find(({ line }) => line === index + 1);
            return (
              <div key={index} className="editor-line" data-number={index + 1}>
                <Line text={text} column={fault && (fault.column ?? 1)} />
              </div>
            );
          })}
        </div>
        <textarea
          ref={field}
          aria-label="Cedar"
          aria-invalid={Boolean(faults?.length)}
          aria-describedby={verdictId}
          spellCheck={false}
          autoCapitalize="off"
          value={source}
          onChange={({ target }) => onChange(target.value)}
        />
      </div>
      <div id={verdictId} role="status" className="stack tight small">
        {!faults?.length && (
          <span className="dim">{faults ? 'No errors.' : 'Not checked yet.'}</span>
        )}
        {[...(faults ?? []), ...warnings].map((fault, index) => (
          <div key={index} className="notice" data-tone={warnings.includes(fault) ? 'wait' : 'bad'}>
            {fault.line !== undefined && (
              <button type="button" className="row-link" onClick={() => goTo(fault)}>
                Line {fault.line}, column {fault.column ?? 1}
              </button>
            )}
            <div>
              <Written text={fault.message} />
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
