import { useQueries } from '@tanstack/react-query';
import { call, type Input, type Operation } from './client.ts';
import { useSession } from './hooks.ts';
import { SETUP } from './setup.ts';

/** The members of an operation's input that name the thing it is for. */
export type About<Name extends Operation> = Partial<Input<Name>>;

type Question = Input<'checkPermissions'>['questions'][number];

/** A thing seldom changes hands, and a change made in this tab has everything asked again. */
const FRESH_MS = 60_000;

let gathering: { questions: Question[]; answers: Promise<boolean[]> } | undefined;

/** The questions of one drawing of the page go in one request. */
async function ask(question: Question): Promise<boolean> {
  if (!gathering || gathering.questions.length === SETUP.maxQuestions) {
    const questions: Question[] = [];
    const answers = new Promise((resolve) => setTimeout(resolve)).then(async () => {
      if (gathering?.questions === questions) gathering = undefined;
      return (await call('checkPermissions', { questions })).answers;
    });
    gathering = { questions, answers };
  }
  const { questions, answers } = gathering;
  const place = questions.push(question) - 1;
  return (await answers)[place] === true;
}

/** Whether the server lets this person use an operation only as an owner, and so within an owner's limits. */
export const useIsOwnOnly = (operation: Operation): boolean =>
  useSession().ownOnly.includes(operation);

/** Those of some things for which the server would let this person use an operation. */
export function useMayAmong<Name extends Operation, Thing>(
  operation: Name,
  things: Thing[],
  aboutOf: (thing: Thing) => About<Name>,
): Thing[] {
  const { operations } = useSession();
  const depends = useIsOwnOnly(operation);
  const answers = useQueries({
    queries: (depends ? things.map(aboutOf) : []).map((about) => ({
      queryKey: ['api', 'may', operation, about],
      queryFn: () => ask({ operation, about }),
      staleTime: FRESH_MS,
    })),
  });
  if (depends) return things.filter((_, place) => answers[place]?.data);
  return operations.includes(operation) ? things : [];
}

/**
 * Whether to offer an operation: for one thing or, without `about`, at all. It is false until the
 * server has answered, and says nothing of whether the thing's state allows it.
 */
export function useMay<Name extends Operation>(operation: Name, about?: About<Name>): boolean {
  const { operations } = useSession();
  const allowed = useMayAmong(operation, about ? [about] : [], (one) => one);
  return about ? allowed.length > 0 : operations.includes(operation);
}
