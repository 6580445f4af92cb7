import type {
  IdentityEvent,
  LedgerAction,
  PolicyEvent,
  ReadEvent,
  RegistryEvent,
  TaskEvent,
} from '@handfast/contracts';
import type { LedgerRecord } from '@handfast/evidence';

type AnyEvent = IdentityEvent | RegistryEvent | PolicyEvent | TaskEvent | ReadEvent | LedgerAction;
export type EventType = AnyEvent['type'];
export type DataOf<Type extends EventType> = Extract<AnyEvent, { type: Type }>['data'];

export type Entry<Data = unknown> = Pick<LedgerRecord, 'id' | 'kind' | 'type' | 'time'> & {
  index: number;
  data: Data;
};

/** What a later export says was done, less the calls, and which part of that the gateway has lost. */
export class History {
  private readonly lines = new Map<string, string>();
  private readonly proposals = new Map<string, DataOf<'ConnectionProposed'>>();

  constructor(
    all: Entry[],
    readonly lost: Entry[],
  ) {
    for (const { data } of ofType(all, 'ConnectionProposed'))
      this.proposals.set(data.connectionId, data);
    for (const { data } of ofType(all, 'ConnectionRevoked')) {
      const successor = successorIn(data);
      if (successor) this.lines.set(successor, this.lineOf(data.connectionId));
    }
  }

  lostOf<Type extends EventType>(type: Type): Entry<DataOf<Type>>[] {
    return ofType(this.lost, type);
  }

  /** The first connection of its line, which the backup may hold though it lacks the renewals. */
  lineOf(connectionId: string): string {
    return this.lines.get(connectionId) ?? connectionId;
  }

  proposalOf(connectionId: string): DataOf<'ConnectionProposed'> | undefined {
    return this.proposals.get(connectionId);
  }
}

/** Every release has put it in the reason. */
export const successorIn = ({ reason }: { reason: string }): string | undefined =>
  /^superseded_by:(.+)/.exec(reason)?.[1];

function ofType<Type extends EventType>(entries: Entry[], type: Type): Entry<DataOf<Type>>[] {
  return entries.filter((entry) => entry.type === type) as Entry<DataOf<Type>>[];
}
