import { type CedarEngine, findPolicyFault, placeOf, type PolicyFault } from '@handfast/cedar';
import { sha256 } from '@handfast/evidence';

/** The same rules have the same digest, whichever editor saved them. */
export function tidySource(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** Why a text cannot be a connection's policy, or a guardrail. Empty if it can. */
export async function findFaults(
  engine: CedarEngine,
  source: string,
  kind: 'policy' | 'guardrail',
): Promise<PolicyFault[]> {
  const fault = await findPolicyFault([source]);
  if (fault) return [fault];
  // Blanking comments keeps every offset, and keeps a statement from being found inside one.
  const blanked = (text: string): string =>
    text.replace(/"(?:[^"\\]|\\.)*"|(\/\/.*)/g, (all, comment?: string) =>
      comment ? ' '.repeat(all.length) : all,
    );
  const code = blanked(source);
  let from = 0;
  return engine.outlinesOf({ id: sha256(source), sources: [source] }).flatMap((outline) => {
    const start = Math.max(code.indexOf(blanked(outline.text).trim(), from), from);
    from = start + 1;
    const place = placeOf(source.slice(0, start));
    const at = `at line ${place.line}, column ${place.column}`;
    if (kind === 'guardrail' && outline.effect === 'permit')
      return { message: `The guardrail has a permit ${at}. It can only forbid.`, ...place };
    if (!outline.hasTextAfterIn) return [];
    const message = `The statement ${at} tests text with \`in\`, which always fails. Write ["a", "b"].contains(value).`;
    return { message, ...place };
  });
}
