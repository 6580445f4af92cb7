import { type ReactNode, useSyncExternalStore } from 'react';
import { revealed } from '../ui/words.ts';

const SHOWN_MS = 4_000;
const READING_MS_PER_CHARACTER = 70;
const changes = new EventTarget();
let current = '';
let timer: number | undefined;

/** Says for a moment that something has been done. */
export function announce(text: string): void {
  current = text;
  changes.dispatchEvent(new Event('change'));
  clearTimeout(timer);
  const ms = Math.max(SHOWN_MS, text.length * READING_MS_PER_CHARACTER);
  if (text) timer = window.setTimeout(() => announce(''), ms);
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export function Toast(): ReactNode {
  return (
    <div className="toast" role="status">
      {revealed(useSyncExternalStore(subscribe, () => current))}
    </div>
  );
}
