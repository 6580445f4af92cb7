import { type Artifact, isObject, type JsonObject, type Message, type Part } from '@handfast/a2a';
import { findUnportable, parseExact, stringifyJson } from '@handfast/json';
import type { Duty } from './duties.ts';
import {
  onlyFields,
  replaced,
  type Replacement,
  Uninspectable,
  withEachText,
  withoutFields,
} from './redactions.ts';

/** What a watermark names. */
export interface Recipient {
  connection_id: string;
  caller: string;
  task_id: string;
}

/** In characters: the most that is buffered for a task, or matched in one message or artifact. */
export const MAX_INSPECTED_LENGTH = 1024 * 1024;
const MAX_MATCHING_MS = 2_000;
export const TOO_LONG = `it is over the limit of ${MAX_INSPECTED_LENGTH} characters for a redaction`;

export function withheld(why: string): Part {
  return { text: `[withheld: ${why}]`, metadata: { _withheld: true } };
}

/** A reader joins text parts, so a match must not hide across two of them. */
function joinText(parts: Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.text === undefined || part.text === undefined) joined.push(part);
    else joined[joined.length - 1] = { ...part, ...last, text: last.text + part.text };
  }
  return joined;
}

function structureOf(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? (parseExact(text.trim()) as object) : undefined;
  } catch {
    return undefined;
  }
}

const AFTER_A_KEY = ['"', "'", ':', '=', ' :', ' =', '>'];

/** Applies reply obligations to whole messages and artifacts: fields, then patterns, then marks. */
export class ContentFilter {
  readonly redacts: boolean;
  private readonly removed: string[] = [];
  private readonly allowLists: string[][] = [];
  private readonly replacements: Replacement[] = [];
  private marks: JsonObject | undefined;
  private budget = { length: 0, until: 0 };

  constructor(duties: Duty[], recipient: Recipient) {
    for (const duty of duties) {
      if (duty.type === 'redact_fields') this.removed.push(...duty.fields);
      if (duty.type === 'redact_fields_except') this.allowLists.push(duty.fields);
      if (duty.type === 'redact_regex') this.replacements.push(duty);
      if (duty.type === 'no_downstream_share')
        this.marks = { ...this.marks, _no_downstream_share: true };
      if (duty.type === 'insert_watermark')
        this.marks = { ...this.marks, _watermark: { ...duty.mark, ...recipient } };
    }
    this.redacts = this.readsFields || this.replacements.length > 0;
  }

  get isIdle(): boolean {
    return !this.redacts && !this.marks;
  }

  message(message: Message): Message {
    return { ...message, ...this.body(message) };
  }

  artifact(artifact: Artifact): Artifact {
    const body = this.body(artifact);
    const [name, description] = [this.label(artifact.name), this.label(artifact.description)];
    return { ...artifact, ...body, ...(name && { name }), ...(description && { description }) };
  }

  metadata(metadata: JsonObject | undefined): JsonObject | undefined {
    this.renewBudget();
    return this.annotations(metadata);
  }

  /** Prose that is in no part, such as a runtime's error. */
  prose(text: string): string {
    return this.body({ parts: [{ text }] }).parts[0]?.text ?? '';
  }

  private get readsFields(): boolean {
    return this.removed.length + this.allowLists.length > 0;
  }

  private body(content: Pick<Message, 'parts' | 'metadata'>): Pick<Message, 'parts' | 'metadata'> {
    const metadata = this.marked(this.metadata(content.metadata));
    const parts = (this.redacts ? joinText(content.parts) : content.parts).map((part) => {
      const shown = this.redacts ? this.inspect(() => this.part(part), withheld) : part;
      return isObject(shown.data) ? { ...shown, data: this.marked(shown.data) } : shown;
    });
    return { parts, ...(metadata && { metadata }) };
  }

  private marked(object: JsonObject | undefined): JsonObject | undefined {
    return this.marks ? { ...object, ...this.marks } : object;
  }

  private part({ text, data, mediaType, filename, metadata }: Part): Part {
    if (text === undefined && data === undefined)
      throw new Uninspectable('a redaction cannot inspect a file');
    return {
      ...(text === undefined ? { data: this.value(data) } : { text: this.text(text) }),
      ...(mediaType && { mediaType }),
      ...(filename && { filename: this.label(filename) }),
      ...(metadata && { metadata: this.annotations(metadata) }),
    };
  }

  private text(text: string): string {
    if (!this.readsFields) return this.replace(text);
    const structure = structureOf(text);
    if (structure) {
      if (findUnportable(structure)) throw new Uninspectable('its JSON cannot be read safely');
      return this.replace(stringifyJson(this.fields(structure)));
    }
    if (this.allowLists.length > 0) throw new Uninspectable('it has no fields to choose from');
    // Such as JSON in a code fence, YAML, or a record as Python prints it.
    const keys = this.removed.map((path) => path.split('.').at(-1));
    if (keys.some((key) => AFTER_A_KEY.some((mark) => text.includes(key + mark))))
      throw new Uninspectable('it quotes a redacted field, and is not one JSON value');
    return this.replace(text);
  }

  private fields(value: unknown): unknown {
    return this.allowLists.reduce(onlyFields, withoutFields(value, this.removed));
  }

  private value(value: unknown): unknown {
    const kept = this.fields(value);
    return this.replacements.length > 0 ? withEachText(kept, (text) => this.replace(text)) : kept;
  }

  private annotations(metadata: JsonObject | undefined): JsonObject | undefined {
    const filtered = (): JsonObject => this.value(metadata) as JsonObject;
    return metadata && this.inspect(filtered, () => ({ _withheld: true }));
  }

  private label(text: string | undefined): string | undefined {
    const filtered = (): string | undefined => text && (this.replace(text) || ' ');
    return this.inspect(filtered, () => '[withheld]');
  }

  private replace(text: string): string {
    if (this.replacements.length === 0) return text;
    this.budget.length -= text.length;
    if (this.budget.length < 0) throw new Uninspectable(TOO_LONG);
    const checkTime = (): void => {
      if (performance.now() > this.budget.until)
        throw new Uninspectable(`matching passed the limit of ${MAX_MATCHING_MS / 1000} seconds`);
    };
    return this.replacements.reduce((result, rule) => replaced(result, rule, checkTime), text);
  }

  private renewBudget(): void {
    this.budget = { length: MAX_INSPECTED_LENGTH, until: performance.now() + MAX_MATCHING_MS };
  }

  private inspect<Shown>(filter: () => Shown, otherwise: (why: string) => Shown): Shown {
    try {
      return filter();
    } catch (error) {
      if (error instanceof Uninspectable) return otherwise(error.message);
      throw error;
    }
  }
}
