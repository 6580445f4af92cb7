import { HandfastError, invalidRequest } from '@handfast/errors';
import {
  fromBase64,
  type Growth,
  Hash,
  MAX_NOTE_BYTES,
  MAX_PROOF_HASHES,
  readForeignCheckpoint,
  type Tile,
  tilePathsOf,
  tilesFor,
  Tree,
} from '@handfast/evidence';
import type { RemoteClient } from '@handfast/service';
import { z } from 'zod';

const TIMEOUT_MS = 5_000;
const MAX_KEY_BYTES = 320;
const MAX_CHANGES_BYTES = 32 * 1024;

const Changes = z.object({ changes: z.array(z.string()) });
const Consistency = z.object({ proof: z.array(Hash).max(MAX_PROOF_HASHES), root: Hash.optional() });

/** A URL as it was typed, without the `ending` that people copy along with a prefix. */
export function prefixOf(typed: string, ending: RegExp): string {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw invalidRequest('The URL must be http or https, with no credentials or query.');
  return url.origin + url.pathname.replace(/\/+$/, '').replace(ending, '');
}

/** Whether a log's origin, or a witness's name, is one that the host of `url` can speak for. */
export const isOwnHost = (url: string, name: string): boolean =>
  name.split('/')[0] === new URL(url).host;

/** The public URL of the Handfast that has this origin or witness's name, as `url` would reach it. */
export function gatewayNamed(name: string, url: string): string | undefined {
  const host = /^([^/]+)\/(ledger(\/\d+)?|witness)$/.exec(name)?.[1];
  return host && URL.parse(`${new URL(url).protocol}//${host}`)?.origin;
}

/** What the other side did or failed to do. Anything else is a fault of ours, and is thrown. */
export function problemIn(error: unknown): string {
  if (error instanceof HandfastError && error.code !== 'unavailable') return error.message;
  throw error;
}

/** A log or a witness on another host. Nothing that it serves is trusted. */
export class Remote {
  constructor(
    private readonly client: Pick<RemoteClient, 'request'>,
    readonly prefix: string,
    private readonly signal?: AbortSignal,
  ) {}

  async key(): Promise<string> {
    return (await this.get('key', MAX_KEY_BYTES)).toString();
  }

  async checkpoint(): Promise<string> {
    const note = (await this.get('checkpoint')).toString();
    readForeignCheckpoint(note);
    return note;
  }

  /** None, if it is not a Handfast that can declare any. */
  async keyChanges(): Promise<string[]> {
    const body = await this.find('key-changes', MAX_CHANGES_BYTES);
    return body ? this.parse(Changes, body).changes : [];
  }

  /** A Handfast gives the proof. Other logs serve tiles (c2sp.org/tlog-tiles), from which it is made. */
  async growth(from: number, to: number): Promise<Growth> {
    if (from === 0 || from >= to) return { proof: [] };
    const body = await this.find(`consistency?from=${from}&to=${to}`);
    if (body) {
      const { proof, root } = this.parse(Consistency, body);
      return { proof: proof.map(fromBase64), root: root === undefined ? root : fromBase64(root) };
    }
    const tiles = await this.tiles(from, to);
    try {
      return {
        proof: new Tree(to, tiles).consistencyProof(from),
        root: new Tree(from, tiles).root(),
      };
    } catch (cause) {
      throw new HandfastError('upstream_invalid', `${this.prefix} serves no proof.`, { cause });
    }
  }

  async addCheckpoint(submission: string): Promise<{ status: number; body: string }> {
    const { status, body } = await this.request('add-checkpoint', MAX_NOTE_BYTES, submission);
    return { status, body: body.toString() };
  }

  private async tiles(from: number, to: number): Promise<Tile[]> {
    const asked = tilesFor(to, [from - 1]).map(async (id) => {
      for (const path of tilePathsOf(id, to)) {
        const hashes = await this.find(path);
        if (hashes) return [{ ...id, hashes }];
      }
      return [];
    });
    return (await Promise.all(asked)).flat();
  }

  private async get(path: string, maxBytes?: number): Promise<Buffer> {
    const body = await this.find(path, maxBytes);
    if (body) return body;
    throw new HandfastError('not_found', `${this.prefix} serves no ${path}.`);
  }

  /** Object stores answer 403 for what they do not have. */
  private async find(path: string, maxBytes = MAX_NOTE_BYTES): Promise<Buffer | undefined> {
    const { status, body } = await this.request(path, maxBytes);
    if (status === 200) return body;
    if (status === 404 || status === 403) return undefined;
    throw new HandfastError('upstream_invalid', `${this.prefix}/${path} answered HTTP ${status}.`);
  }

  private request(
    path: string,
    maxBytes: number,
    body?: string,
  ): ReturnType<RemoteClient['request']> {
    const { prefix, signal } = this;
    const method = body === undefined ? 'GET' : 'POST';
    return this.client.request({
      url: `${prefix}/${path}`,
      method,
      body,
      maxBytes,
      timeoutMs: TIMEOUT_MS,
      signal,
    });
  }

  private parse<Value>(schema: z.ZodType<Value>, body: Buffer): Value {
    try {
      return schema.parse(JSON.parse(body.toString()));
    } catch (cause) {
      throw new HandfastError(
        'upstream_invalid',
        `${this.prefix} gave an answer that cannot be read.`,
        { cause },
      );
    }
  }
}
