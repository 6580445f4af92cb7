import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import { Solo } from '../ui/layout.tsx';
import { SignInMethods } from './sign-in.tsx';

const HoldContext = createContext<(change: (holds: number) => number) => void>(() => {});

/** Keeps the page in view after the session's end, for a change that itself ends the session. */
export function useOutlivingSession(): void {
  const setHolds = use(HoldContext);
  useEffect(() => {
    setHolds((holds) => holds + 1);
    return () => setHolds((holds) => holds - 1);
  }, [setHolds]);
}

const show = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** Hides the console when its session has ended, and keeps what was being filled in. */
export function Curtain({ isDown, children }: { isDown: boolean; children: ReactNode }): ReactNode {
  const [holds, setHolds] = useState(0);
  return (
    <HoldContext value={setHolds}>
      {children}
      {isDown && holds === 0 && (
        <dialog
          ref={show}
          className="curtain"
          aria-label="Sign in"
          onClose={({ currentTarget }) => show(currentTarget)}
        >
          <Solo
            title="Your session has ended"
            lead="It ran out, or someone ended it. Sign in again in another tab, and this one goes on where you were."
            small
          >
            <SignInMethods target="_blank" />
          </Solo>
        </dialog>
      )}
    </HoldContext>
  );
}
