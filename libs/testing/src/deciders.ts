import { expect } from 'vitest';

/** When every event of a story is committed. */
export const TIME = '2030-01-01T00:00:00.000Z';

interface Event {
  type: string;
  data: unknown;
  content?: unknown;
}

interface Decider<State, Command> {
  decide: (state: State | null, command: Command) => Event[];
  evolve: (state: State | null, event: never) => State | null;
}

export interface Story<State, Command> {
  state: State | null;
  /** Runs more commands, none of which may be refused. */
  and(...commands: Command[]): Story<State, Command>;
  /** Names the actor of what follows. */
  by(actor: string): Story<State, Command>;
  /** Adds events that no command of this decider gives. */
  recorded(...events: Event[]): Story<State, Command>;
  /** The same events, without their content. */
  erased(): Story<State, Command>;
  when(command: Command): {
    /** Expects these events and no others, each by its type or some of its members. */
    gives(...events: (string | Partial<Event>)[]): Story<State, Command>;
    givesNothing(): void;
    refuses(code: string, message?: string): void;
  };
}

/** Gives the `given` of a decider's tests: `given(...commands).when(command).gives(...events)`. */
export function specify<State, Command>({
  decide,
  evolve,
}: Decider<State, Command>): (...commands: Command[]) => Story<State, Command> {
  function storyOf(history: Event[], actor: string): Story<State, Command> {
    const state = history.reduce<State | null>((was, event) => evolve(was, event as never), null);
    const story: Story<State, Command> = {
      state,
      and: (...commands) =>
        commands.reduce((told, command) => told.recorded(...decide(told.state, command)), story),
      by: (next) => storyOf(history, next),
      recorded(...events) {
        const stored = events.map((event, index) => ({
          // A log keeps JSON, so nothing else may reach `evolve`.
          ...(JSON.parse(JSON.stringify(event)) as Event),
          version: history.length + index + 1,
          time: TIME,
          actor,
        }));
        return storyOf([...history, ...stored], actor);
      },
      erased: () =>
        storyOf(
          history.map(({ content: _, ...event }) => event),
          actor,
        ),
      when: (command) => ({
        gives(...expected) {
          const events = decide(state, command);
          expect(events).toMatchObject(
            expected.map((event) => (typeof event === 'string' ? { type: event } : event)),
          );
          return story.recorded(...events);
        },
        givesNothing: () => expect(decide(state, command)).toEqual([]),
        refuses: (code, message = '') =>
          expect(() => decide(state, command)).toThrow(
            expect.objectContaining({ code, message: expect.stringContaining(message) }),
          ),
      }),
    };
    return story;
  }
  return (...commands) => storyOf([], 'admin').and(...commands);
}
