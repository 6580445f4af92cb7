import { digitsOf, stringifyJson } from '@handfast/json/exact-numbers';
import { Button, CopyButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { revealed } from './words.ts';

/** Text that someone else wrote. */
export function Written({ text }: { text: string }): ReactNode {
  return <bdi>{revealed(text)}</bdi>;
}

/** A block of Cedar or JSON. It takes the focus, so that a keyboard can scroll it. */
export function Source({ text }: { text: string }): ReactNode {
  return (
    <div className="source">
      <pre tabIndex={0}>{revealed(text.trimEnd())}</pre>
    </div>
  );
}

export function Json({ value }: { value: unknown }): ReactNode {
  return <Source text={stringifyJson(value, 2)} />;
}

/** An object with one member on each line, which is easier to take in than JSON. */
export function Members({ of }: { of: unknown }): ReactNode {
  if (typeof of !== 'object' || of === null || digitsOf(of)) return <Json value={of} />;
  const lines = Object.entries(of).map((member) =>
    member.map((part) => stringifyJson(part)).join(': '),
  );
  return <Source text={lines.join('\n')} />;
}

/** One line that is meant to be pasted somewhere else. */
export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="source" data-line role="group" aria-label={label}>
      <pre>{text}</pre>
      {/* A page has no clipboard over plain HTTP, except on this machine. */}
      {isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Button variant="default" size="compact-xs" m={9} ml={0} onClick={copy}>
              {copied ? 'Copied' : 'Copy'}
            </Button>
          )}
        </CopyButton>
      )}
    </div>
  );
}

/** In groups, so that it can be read out. */
export function Fingerprint({ text }: { text: string }): ReactNode {
  const [, kind, digits = ''] = /^(\w+:)?(.*)$/s.exec(text) ?? [];
  return (
    <code className="fingerprint">
      <span className="dim">{kind}</span>
      <span>
        {digits.match(/.{1,8}/g)?.map((group, index) => (
          <span key={index}>{group}</span>
        ))}
      </span>
    </code>
  );
}
