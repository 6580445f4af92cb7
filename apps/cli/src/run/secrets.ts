import { randomBytes } from 'node:crypto';

export function newSecrets(): { masterKey: string; adminToken: string } {
  return {
    masterKey: randomBytes(32).toString('hex'),
    adminToken: randomBytes(32).toString('hex'),
  };
}
