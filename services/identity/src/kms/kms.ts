/** A key that encrypts the data keys. */
export interface MasterKey {
  /** Stored beside what it wraps, and shown to operators. It gives nothing of the key away. */
  id: string;
  wrap(plain: Buffer): Promise<string>;
  unwrap(wrapped: string): Promise<Buffer>;
}

/**
 * A service that holds keys and never gives them out. Each method throws `unavailable` while the
 * service cannot be used. A key's `name` is whatever the service knows it by.
 */
export abstract class Kms {
  abstract masterKey(name: string): MasterKey;
  /** Makes an Ed25519 key, and gives its public half. */
  abstract createSigningKey(name: string): Promise<Uint8Array>;
  /** Plain Ed25519. */
  abstract sign(name: string, message: Buffer): Promise<Buffer>;
  /** Proves that the service answers and accepts us, and keeps our login alive. */
  abstract check(): Promise<void>;
  /** When `check` must next be called, by `Date.now()`. */
  abstract readonly renewAt: number;
  /** Why the last request failed, if the service did not answer it. */
  abstract readonly outage: string | null;
  /** Whether anything has been asked of it. */
  abstract readonly isInUse: boolean;
  abstract close(): Promise<void>;
}
