import type { IdentityEvent, Session, SessionStart } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

type Content = Extract<IdentityEvent, { type: 'SessionStarted' }>['content'];

export type StoredSession = Session & Content;

type Command = { type: 'start'; start: SessionStart; content: Content } | { type: 'end' };

export function linkRefused(): HandfastError {
  const message = 'This link has been used, or has expired. For a new one: handfast console';
  return new HandfastError('unauthenticated', message);
}

export const sessionDecider: Decider<StoredSession, Command, IdentityEvent> = {
  decide(session, command) {
    if (command.type === 'start') {
      // A link names the session that it starts, which is why it works only once.
      if (session) throw linkRefused();
      return [{ type: 'SessionStarted', data: command.start, content: command.content }];
    }
    if (!session) throw new HandfastError('not_found', 'No session has that id.');
    return session.ended ? [] : [{ type: 'SessionEnded', data: { id: session.id } }];
  },

  evolve(session, event) {
    if (event.type !== 'SessionStarted') return session && { ...session, ended: true };
    const { data, actor, time, content } = event;
    return { ...data, ...content, actor: actor ?? '', startedAt: time, ended: false };
  },
};

export function isOpen({ ended, expiresAt }: Session, now: Date): boolean {
  return !ended && now < new Date(expiresAt);
}
