import { createHmac, timingSafeEqual } from 'node:crypto';

/** Good for answering one turn, and for nothing else. Any replica can check it; none stores it. */
export function callbackTokenOf(key: string, turnId: string): string {
  return createHmac('sha256', key).update(turnId).digest('base64url');
}

export function isCallbackToken(token: string, key: string, turnId: string): boolean {
  const [given, expected] = [Buffer.from(token), Buffer.from(callbackTokenOf(key, turnId))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
