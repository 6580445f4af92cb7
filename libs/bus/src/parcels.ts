import type { BatchLimits } from '@handfast/batch';
import { createInbox, type NatsConnection } from '@nats-io/transport-node';
import { z } from 'zod';

/** A value on the bus: its JSON, or for a large one the inbox at which its sender serves it. */
export const Parcel = z.union([z.string(), z.object({ inbox: z.string(), chunks: z.int() })]);
export type Parcel = z.infer<typeof Parcel>;

// A UTF-16 unit of JSON text takes at most three bytes once it is quoted again, so all of these
// stay under NATS's default payload limit of 1 MB.
const MAX_INLINE_LENGTH = 64 * 1024;
const MAX_BATCH_LENGTH = 256 * 1024;
const CHUNK_BYTES = 512 * 1024;

const UNCOLLECTED_MS = 30_000;
const CHUNK_TIMEOUT_MS = 5_000;

export const PARCEL_LIMITS: BatchLimits<{ parcel: Parcel }> = {
  maxWeight: MAX_BATCH_LENGTH,
  weigh: ({ parcel }) => (typeof parcel === 'string' ? parcel.length : 0),
};

export function pack(connection: NatsConnection, value: unknown): Parcel {
  const text = JSON.stringify(value);
  if (text.length <= MAX_INLINE_LENGTH) return text;

  const bytes = Buffer.from(text);
  const chunks = Math.ceil(bytes.length / CHUNK_BYTES);
  const inbox = createInbox();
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
  return { inbox, chunks };
}

export async function unpack(connection: NatsConnection, parcel: Parcel): Promise<unknown> {
  if (typeof parcel === 'string') return JSON.parse(parcel);
  const chunks: Uint8Array[] = [];
  for (let index = 0; index < parcel.chunks; index += 1) {
    const reply = await connection.request(parcel.inbox, `${index}`, { timeout: CHUNK_TIMEOUT_MS });
    chunks.push(reply.data);
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}
