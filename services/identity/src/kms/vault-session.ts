import { z } from 'zod';
import type { VaultSettings } from './settings.ts';
import { type VaultHttp, VaultRefusal } from './vault-http.ts';

const Lease = z.object({
  auth: z.object({ client_token: z.string(), lease_duration: z.number() }),
});
const OwnToken = z.object({
  data: z.object({ ttl: z.number(), renewable: z.boolean().optional() }),
});

const isDenial = (error: unknown): boolean =>
  error instanceof VaultRefusal && error.httpStatus === 403;

/** Our token: the operator's, or the one that a Kubernetes service account is exchanged for. */
export class VaultSession {
  /** When half of the lease is gone. That of the operator's token is unknown at first. */
  renewAt = 0;
  isInUse = false;
  private leaseSeconds = 0;
  private login: Promise<string> | undefined;

  constructor(
    private readonly http: VaultHttp,
    private readonly settings: VaultSettings,
  ) {}

  async send<Reply extends z.ZodType>(
    path: string,
    body: object | undefined,
    reply: Reply,
  ): Promise<z.infer<Reply>> {
    this.isInUse = true;
    const used = this.token();
    const token = await used;
    try {
      return await this.http.send(path, { token, body }, reply);
    } catch (error) {
      // The token may have been revoked, or have run out while Vault was away.
      if (!this.settings.HANDFAST_VAULT_ROLE || !isDenial(error)) throw error;
      if (this.login === used) this.login = undefined;
      return this.http.send(path, { token: await this.token(), body }, reply);
    }
  }

  /** Proves that the token is good, and renews it if that is due. */
  async check(): Promise<void> {
    const { data } = await this.send('auth/token/lookup-self', undefined, OwnToken);
    if (Date.now() < this.renewAt) return;
    const before = this.leaseSeconds;
    const lease = data.renewable ? await this.send('auth/token/renew-self', {}, Lease) : undefined;
    const seconds = lease?.auth.lease_duration ?? 0;
    this.noteLease(seconds);
    // A lease that has shrunk has met the token's greatest age.
    if (this.settings.HANDFAST_VAULT_ROLE && seconds < before) {
      this.login = undefined;
      await this.token();
    }
  }

  private token(): Promise<string | undefined> {
    const { HANDFAST_VAULT_ROLE: role, VAULT_TOKEN: token } = this.settings;
    if (!role) return Promise.resolve(token);
    return (this.login ??= this.logIn(role).catch((error: unknown) => {
      this.login = undefined;
      throw error;
    }));
  }

  private async logIn(role: string): Promise<string> {
    const jwt = (await this.http.read('HANDFAST_VAULT_JWT_FILE'))?.trim();
    const path = `auth/${this.settings.HANDFAST_VAULT_AUTH_MOUNT}/login`;
    const { auth } = await this.http.send(path, { body: { role, jwt } }, Lease);
    this.noteLease(auth.lease_duration);
    return auth.client_token;
  }

  /** Zero is a token that never ends, or cannot be renewed. */
  private noteLease(seconds: number): void {
    this.leaseSeconds = seconds;
    this.renewAt = seconds > 0 ? Date.now() + seconds * 500 : Infinity;
  }
}
