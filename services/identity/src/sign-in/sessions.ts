import { randomBytes } from 'node:crypto';
import {
  type IdentityEvent,
  type OpenedSession,
  Session,
  type SessionStart,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { isOpen, sessionDecider, type StoredSession } from './session.ts';

const TOKEN = /^(ses_[0-9a-f]{16})_[0-9a-f]{64}$/;

const streamOf = (id: string): string => `session:${id}`;

export const newSessionId = (): string => `ses_${randomBytes(8).toString('hex')}`;

@Injectable()
export class Sessions {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<IdentityEvent>,
  ) {}

  async start(
    { actor, name }: Pick<Session, 'actor' | 'name'>,
    session: Omit<SessionStart, 'expiresAt'>,
  ): Promise<OpenedSession> {
    const token = `${session.id}_${randomBytes(32).toString('hex')}`;
    const expiresAt = new Date(Date.now() + this.settings.HANDFAST_SESSION_LIFETIME).toISOString();
    await this.log.execute(
      streamOf(session.id),
      sessionDecider,
      { type: 'start', start: { ...session, expiresAt }, content: { name, digest: sha256(token) } },
      { actor },
    );
    return { token, expiresAt };
  }

  async end(id: string, actor: string): Promise<Session> {
    const command = { type: 'end' } as const;
    return Session.parse(await this.log.execute(streamOf(id), sessionDecider, command, { actor }));
  }

  async get(id: string): Promise<Session> {
    return Session.parse(await this.load(id));
  }

  async openedBy(token: string): Promise<Session | null> {
    const id = TOKEN.exec(token)?.[1];
    const stored = id ? await this.load(id) : null;
    const isGood = stored?.digest === sha256(token) && isOpen(stored, new Date());
    return isGood ? Session.parse(stored) : null;
  }

  private load(id: string): Promise<StoredSession | null> {
    return this.log.load(streamOf(id), sessionDecider);
  }
}
