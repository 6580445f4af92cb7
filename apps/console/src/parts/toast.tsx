import { type ReactNode, useSyncExternalStore } from 'react';

const SHOWN_MS = 4_000;
const changes = new EventTarget();
let current = '';
let timer: number | undefined;

/** Says for a moment that something has been done. */
export function announce(text: string): void {
  current = text;
  changes.dispatchEvent(new Event('change'));
  clearTimeout(timer);
  if (text) timer = window.setTimeout(() => announce(''), SHOWN_MS);
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export function Toast(): ReactNode {
  return (
    <div className="toast" role="status">
      {useSyncExternalStore(subscribe, () => current)}
    </div>
  );
}
