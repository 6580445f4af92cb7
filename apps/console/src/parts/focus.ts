import { useEffect, useRef } from 'react';

/**
 * For a button that may go once it has been used, as Suspend does. The focus then goes to its part
 * of the page, and not back to the top. Call what this gives with the button, when it is pressed.
 */
export function useFocusKeeper(): (button: HTMLElement) => void {
  const part = useRef<HTMLElement | null>(null);
  useEffect(
    () => () => {
      if (!part.current?.isConnected || document.activeElement !== document.body) return;
      part.current.tabIndex = -1;
      part.current.focus({ preventScroll: true });
    },
    [],
  );
  return (button) => void (part.current = button.closest('.page-head, .panel, main'));
}
