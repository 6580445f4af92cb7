import { messageOf } from '@handfast/errors';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type YAMLError,
} from 'yaml';
import { type Path, type Place, type Problem, problemAt } from '../problems.ts';

/** How often an anchor may be expanded, counting the aliases within it. */
const MAX_ALIAS_COUNT = 1_000;

const MESSAGES: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key is given twice.',
  TAG_RESOLVE_FAILED: 'Tags are not supported. Put a value that starts with ! in quotes.',
};

export interface LocatedDocument {
  value: unknown;
  /** Where the field at `path` is written, or else the nearest one that holds it. */
  placeOf(path: Path): Place;
  /** Where a position within the text at `path` is, if that text is a `|` block. */
  placeInBlock(path: Path, line: number, column: number): Place | undefined;
}

interface Member {
  key: PropertyKey;
  node: unknown;
  start: number;
}

const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;

function membersOf(node: unknown): Member[] {
  if (isSeq(node))
    return node.items.map((item, key) => ({ key, node: item, start: startOf(item) }));
  if (!isMap(node)) return [];
  return node.items.map(({ key, value }) => ({
    key: String(isScalar(key) ? key.source : key),
    node: value,
    start: startOf(key),
  }));
}

/** Follows aliases and merges to the text that an editor has to change. */
function memberAt(document: Document, path: Path): Omit<Member, 'key'> {
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  function find(node: unknown, wanted: PropertyKey): Member | undefined {
    const members = membersOf(resolved(node));
    const merged = members
      .filter(({ key }) => key === '<<')
      .flatMap((merge) => (isSeq(merge.node) ? merge.node.items : [merge.node]));
    return (
      members.find(({ key }) => key === wanted) ??
      merged.map((source) => find(source, wanted)).find(Boolean)
    );
  }

  let found: Omit<Member, 'key'> = { node: document.contents, start: startOf(document.contents) };
  for (const key of path) {
    const member = find(found.node, key);
    if (!member) break;
    found = member;
  }
  return { ...found, node: resolved(found.node) };
}

function pathAt(node: unknown, offset: number): Path {
  const member = membersOf(node).findLast(({ start }) => start <= offset);
  // Broken YAML can run values into a key.
  if (!member || /\s/.test(String(member.key))) return [];
  return [member.key, ...pathAt(member.node, offset)];
}

function describeFault({ code, message }: YAMLError, line = ''): string {
  if (line.startsWith('```')) return 'The line is a Markdown code fence. Remove it.';
  const hint = line.includes('\u00A0') ? ' The line has a no-break space. Type a plain one.' : '';
  return MESSAGES[code] ?? `Not valid YAML: ${message}.${hint}`;
}

function fieldOf(path: Path): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return steps.join('').replace(/^\./, '').slice(0, 200);
}

/** The documents of a YAML text that are not empty, and its faults of syntax. */
export function parseLocated(
  file: string,
  text: string,
): { documents: LocatedDocument[]; problems: Problem[] } {
  const lineCounter = new LineCounter();
  // A pretty error quotes the text around it, where someone may have pasted a secret.
  const options = {
    lineCounter,
    merge: true,
    schema: 'core',
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  const documents: LocatedDocument[] = [];
  const problems: Problem[] = [];

  function placeAt(offset: number, path: Path): Place {
    const { line, col: column } = lineCounter.linePos(offset);
    return { file, line, column, field: fieldOf(path) };
  }

  for (const document of parseAllDocuments(text, options)) {
    const faults = [...document.errors, ...document.warnings];
    // Past a fault of syntax the parser is guessing, so only the first is worth reading.
    const fatal = faults.find(({ code }) => code !== 'DUPLICATE_KEY');
    for (const fault of fatal ? [fatal] : faults) {
      const place = placeAt(fault.pos[0], pathAt(document.contents, fault.pos[0]));
      problems.push(problemAt(place, describeFault(fault, text.split('\n')[place.line - 1])));
    }
    if (fatal) continue;

    const placeOf = (path: Path): Place => placeAt(memberAt(document, path).start, path);
    function placeInBlock(path: Path, line: number, column: number): Place | undefined {
      const { node } = memberAt(document, path);
      if (!isScalar(node) || node.type !== 'BLOCK_LITERAL') return undefined;
      const header = placeAt(startOf(node), path);
      const indent = /\n( *)\S/.exec(text.slice(startOf(node)))?.[1]?.length ?? 0;
      return { ...header, line: header.line + line, column: indent + column };
    }

    try {
      const value: unknown = document.toJS({ maxAliasCount: MAX_ALIAS_COUNT });
      if (value !== null) documents.push({ value, placeOf, placeInBlock });
    } catch (error) {
      const message = messageOf(error).startsWith('Excessive alias count')
        ? `Aliases expand an anchor more than the limit of ${MAX_ALIAS_COUNT} times.`
        : `Not valid YAML: ${messageOf(error)}.`;
      problems.push(problemAt(placeOf([]), message));
    }
  }
  return { documents, problems };
}
