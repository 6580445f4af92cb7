import { type CedarEngine, findPolicyFault, placeOf, type PolicyFault } from '@handfast/cedar';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { slipsOf } from './fields.ts';

/** The same rules have the same digest, whichever editor saved them. */
export function tidySource(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export interface Findings {
  /** Why the text cannot be used. */
  errors: PolicyFault[];
  warnings: PolicyFault[];
}

/** Of each kind. Placing one takes a pass over the text. */
const MAX_FINDINGS = 50;

/** Blanking comments keeps every offset, and keeps a statement from being found inside one. */
function blanked(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*"|(\/\/.*)/g, (all, comment?: string) =>
    comment ? ' '.repeat(all.length) : all,
  );
}

/** Where a statement writes the last name of a path, or 0 if it does not write the path in one piece. */
function offsetOf(path: string[], statement: string): number {
  const words = [...statement.matchAll(/"((?:[^"\\]|\\.)*)"|(?!has\b)\b\w+/g)];
  const first = words.findIndex((_, start) =>
    path.every((name, step) => (words[start + step]?.[1] ?? words[start + step]?.[0]) === name),
  );
  return first === -1 ? 0 : (words[first + path.length - 1]?.index ?? 0);
}

/** Judges a text as a connection's policy, or as a guardrail. */
export async function examineSource(
  engine: CedarEngine,
  source: string,
  kind: 'policy' | 'guardrail',
): Promise<Findings> {
  const fault = await findPolicyFault([source]);
  if (fault) return { errors: [fault], warnings: [] };
  const findings: Findings = { errors: [], warnings: [] };
  const code = blanked(source);
  let from = 0;
  for (const outline of engine.outlinesOf({ id: sha256(source), sources: [source] })) {
    const statement = blanked(outline.text).trim();
    const start = Math.max(code.indexOf(statement, from), from);
    from = start + 1;
    const report = (list: PolicyFault[], say: (at: string) => string, path?: string[]): void => {
      if (list.length === MAX_FINDINGS) return;
      const place = placeOf(source.slice(0, start + (path ? offsetOf(path, statement) : 0)));
      list.push({ message: say(`at line ${place.line}, column ${place.column}`), ...place });
    };
    if (kind === 'guardrail' && outline.effect === 'permit')
      report(findings.errors, (at) => `The guardrail has a permit ${at}. It can only forbid.`);
    else if (outline.hasTextAfterIn)
      report(
        findings.errors,
        (at) =>
          `The statement ${at} tests text with \`in\`, which always fails. Write ["a", "b"].contains(value).`,
      );
    for (const { path, isFault, text } of slipsOf(engine.readsOf(outline), outline.effect))
      report(findings[isFault ? 'errors' : 'warnings'], (at) => `The rule ${at} ${text}`, path);
  }
  return findings;
}

/** Throws `policy_invalid` for the first error. Gives the warnings. */
export function warningsOrThrow({ errors: [error], warnings }: Findings): string[] | undefined {
  if (error) throw new HandfastError('policy_invalid', error.message);
  return warnings.length > 0 ? warnings.map(({ message }) => message) : undefined;
}
