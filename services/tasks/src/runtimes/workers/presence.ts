import { Bus } from '@handfast/bus';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../../settings.ts';
import type { Contact } from '../contacts.ts';

/** An agent's workers should poll again. If this is lost, they do so when their wait is over. */
const WAKE_SUBJECT = 'tasks.v1.worker.wake';
/** The turns that a worker holds. Each poll repeats it, several times within the allowed silence. */
const HOLDING_SUBJECT = 'tasks.v1.worker.holding';
const MAX_POLL_MS = 4_000;
/** Covers the way back to a worker, and the second until a contact is saved. */
const SLACK_MS = 3_000;

/** Links the replica that a worker polls with the one that has the claim on its turn. */
@Injectable()
export class Presence {
  readonly silenceMs: number;
  private readonly pollMs: number;
  private readonly sleepers = new Map<string, Set<() => void>>();
  private readonly listeners = new Map<string, () => void>();

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly bus: Bus,
  ) {
    this.silenceMs = settings.HANDFAST_RUNTIME_SILENCE;
    this.pollMs = Math.min(MAX_POLL_MS, this.silenceMs / 4);
    bus.onNotice(WAKE_SUBJECT, (callee) => this.sleepers.get(callee)?.forEach((wake) => wake()));
    bus.onNotice(HOLDING_SUBJECT, (text) => {
      const [callee, ...turns] = text.split(' ');
      for (const turn of turns) this.listeners.get(`${callee} ${turn}`)?.();
    });
  }

  isOnline(contact: Contact | undefined): boolean {
    if (!contact || contact.failure) return false;
    return Date.now() - contact.at.getTime() < this.pollMs + SLACK_MS;
  }

  wake(callee: string): void {
    this.bus.notify(WAKE_SUBJECT, callee);
  }

  /** Resolves at the next `wake`, or after the length of a poll. */
  woken(callee: string): Promise<void> {
    const sleepers = this.sleepers.get(callee) ?? new Set();
    this.sleepers.set(callee, sleepers);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, this.pollMs).unref();
      sleepers.add(wake);
    });
  }

  announce(callee: string, turns: string[]): void {
    if (turns.length > 0) this.bus.notify(HOLDING_SUBJECT, [callee, ...turns].join(' '));
  }

  /** Calls `listener` whenever a worker says that it holds the turn. Gives the way to stop. */
  onHeld(callee: string, turn: string, listener: () => void): () => void {
    const key = `${callee} ${turn}`;
    this.listeners.set(key, listener);
    return () => this.listeners.get(key) === listener && this.listeners.delete(key);
  }
}
