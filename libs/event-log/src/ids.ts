import { randomUUID } from 'node:crypto';

/**
 * A version 7 UUID (RFC 9562 §5.7), which keeps an index's inserts together. Node draws the random
 * bits of its own UUIDs in bulk, where the `uuid` package asks OpenSSL for each.
 */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
