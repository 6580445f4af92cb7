import { type ErrorCode, HandfastError } from '@handfast/errors';

export type Path = PropertyKey[];

export interface Place {
  file: string;
  line: number;
  column: number;
  /** Such as `agents[2].upstream`. Empty for the file as a whole. */
  field: string;
}

export interface Problem extends Place {
  code: ErrorCode;
  message: string;
}

export function problemAt(place: Place, message: string): Problem {
  return { ...place, code: 'invalid_request', message };
}

export function outsideScope(place: Place, { owner }: { owner?: string }): Problem {
  const message = `This run is for the owner ${owner}, and this entry is not theirs.`;
  return { ...place, code: 'not_permitted', message };
}

/** Places a refusal. Any other error is a fault of ours, and is thrown on. */
export function refusalAt(place: Place, error: unknown): Problem {
  if (!(error instanceof HandfastError)) throw error;
  return { ...place, code: error.code, message: error.message };
}

export function inFileOrder(problems: Problem[]): Problem[] {
  return problems.toSorted(
    (a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column,
  );
}
