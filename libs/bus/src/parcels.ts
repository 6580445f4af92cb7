import { randomUUID } from 'node:crypto';
import type { BatchLimits } from '@handfast/batch';
import type { NatsConnection } from '@nats-io/transport-node';
import { z } from 'zod';

/** A value on the bus: itself, or for a large one the inbox at which its sender serves it. */
export const Parcel = z.object({
  value: z.unknown().optional(),
  at: z.object({ inbox: z.string(), chunks: z.int() }).optional(),
  /** A request's `traceparent`. A NATS header would not do, since a batch mixes traces. */
  trace: z.string().optional(),
});
export type Parcel = z.infer<typeof Parcel>;

// A UTF-16 unit of JSON text takes at most three bytes, so all of these stay
// under NATS's default payload limit of 1 MB.
const MAX_INLINE_LENGTH = 64 * 1024;
const MAX_BATCH_LENGTH = 256 * 1024;
const CHUNK_BYTES = 512 * 1024;

const UNCOLLECTED_MS = 30_000;
const CHUNK_TIMEOUT_MS = 5_000;

export const PARCEL_LIMITS: BatchLimits<{ packed: string }> = {
  maxWeight: MAX_BATCH_LENGTH,
  weigh: ({ packed }) => packed.length,
};

/** A connection, with the prefix of the inboxes that its NATS user may listen on. */
export interface Sender {
  connection: NatsConnection;
  inboxPrefix: string;
}

/** Gives a `Parcel` as JSON text. */
export function pack({ connection, inboxPrefix }: Sender, value: unknown, trace?: string): string {
  const text = JSON.stringify(value);
  if (text.length <= MAX_INLINE_LENGTH) {
    return trace ? `{"value":${text},"trace":"${trace}"}` : `{"value":${text}}`;
  }

  const bytes = Buffer.from(text);
  const chunks = Math.ceil(bytes.length / CHUNK_BYTES);
  // Whoever knows the name can collect the value, and NATS's own inbox names can be guessed.
  const inbox = `${inboxPrefix}.${randomUUID()}`;
  const subscription = connection.subscribe(inbox, {
    callback: (error, request) => {
      if (error) return;
      const index = Number(request.string());
      request.respond(bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES));
      if (index === chunks - 1) release();
    },
  });
  const expiry = setTimeout(release, UNCOLLECTED_MS).unref();
  function release(): void {
    clearTimeout(expiry);
    subscription.unsubscribe();
  }
  return JSON.stringify({ at: { inbox, chunks }, trace });
}

/** Fetches a large value from its sender. */
export async function collect(
  connection: NatsConnection,
  at: NonNullable<Parcel['at']>,
): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  for (let index = 0; index < at.chunks; index += 1) {
    const reply = await connection.request(at.inbox, `${index}`, { timeout: CHUNK_TIMEOUT_MS });
    chunks.push(reply.data);
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}
