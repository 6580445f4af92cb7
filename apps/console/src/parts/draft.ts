import { useEffect, useRef } from 'react';

interface Draft {
  /** Asks, if there is anything to lose. For a control that overwrites the draft. */
  mayDiscard: () => boolean;
  /** Lets the page be left at once, when the draft has just been saved. */
  release: () => void;
}

const QUESTION = 'Discard the changes that you have not saved?';

/** Asks before a link, Back or a reload takes away a page that holds unsaved work. */
export function useDraft(isChanged: boolean): Draft {
  const isAtRisk = useRef(false);
  useEffect(() => void (isAtRisk.current = isChanged));

  useEffect(() => {
    function onNavigate(event: NavigateEvent): void {
      const { sameDocument, url } = event.destination;
      const leaves = sameDocument && new URL(url).pathname !== location.pathname;
      if (leaves && isAtRisk.current && event.cancelable && !confirm(QUESTION))
        event.preventDefault();
    }
    function onUnload(event: Event): void {
      if (isAtRisk.current) event.preventDefault();
    }
    const mounted = new AbortController();
    window.navigation?.addEventListener('navigate', onNavigate, { signal: mounted.signal });
    addEventListener('beforeunload', onUnload, { signal: mounted.signal });
    return () => mounted.abort();
  }, []);

  return {
    mayDiscard: () => !isAtRisk.current || confirm(QUESTION),
    release: () => void (isAtRisk.current = false),
  };
}
