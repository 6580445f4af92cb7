/** Leave to send a request, which lasts only briefly. */
export interface Permit {
  /** Whether the request may leave at this very moment. */
  isLive(): boolean;
  /** Resolves once it is live, and throws if it has been withdrawn. */
  renew(): Promise<void>;
}

/** How often a permit is renewed while a connection is being made. */
export const RENEW_EVERY_MS = 200;

/** Ends an attempt whose permit had lapsed when the first byte was due. */
export const LAPSED = new Error('The permit has lapsed.');
