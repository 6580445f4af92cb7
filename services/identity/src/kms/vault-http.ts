import { readFile } from 'node:fs/promises';
import { HandfastError, messageOf } from '@handfast/errors';
import {
  LinkingClient,
  type OutboundResponse,
  parseAllowList,
  readCertificates,
  readPrivateKey,
  type Requester,
} from '@handfast/outbound';
import { parseJson } from '@handfast/a2a';
import { z } from 'zod';
import type { VaultSettings } from './settings.ts';

/** Shorter than a bus request's patience, so that whoever waits is told of Vault. */
const TIMEOUT_MS = 4_000;
const MAX_BYTES = 2 ** 20;

const Complaint = z.object({ errors: z.array(z.string()) });

/** Vault has answered, and will not do this. That can be put right there, so it is retryable too. */
export class VaultRefusal extends HandfastError {
  constructor(
    readonly httpStatus: number,
    message: string,
  ) {
    super('unavailable', message);
  }
}

type FileSetting = Extract<keyof VaultSettings, `${string}${'CERT' | 'CLIENT_KEY' | 'FILE'}`>;

/** Requests to Vault's or OpenBao's HTTP API. */
export class VaultHttp {
  /** Why the last request got no answer, if it got none. */
  outage: string | null = null;
  // The operator named this address, so it may be a private one.
  private readonly client = new LinkingClient({
    allowList: parseAllowList('loopback private') ?? [],
    allowListSetting: 'VAULT_ADDR',
  });

  constructor(private readonly settings: VaultSettings) {}

  /** A GET, or with a body a POST. */
  async send<Reply extends z.ZodType>(
    path: string,
    { token, body }: { token?: string; body?: object },
    reply: Reply,
  ): Promise<z.infer<Reply>> {
    const { VAULT_ADDR: address, VAULT_NAMESPACE: namespace } = this.settings;
    if (!address) throw this.away('holds a key that is in use, but VAULT_ADDR is not set.');
    const link = await this.link();
    let response: OutboundResponse;
    try {
      response = await link.request({
        url: `${address.replace(/\/+$/, '')}/v1/${path}`,
        method: body ? 'POST' : 'GET',
        headers: {
          'x-vault-request': 'true',
          ...(token && { 'x-vault-token': token }),
          ...(namespace && { 'x-vault-namespace': namespace }),
        },
        body: body && JSON.stringify(body),
        timeoutMs: TIMEOUT_MS,
        maxBytes: MAX_BYTES,
      });
    } catch (error) {
      throw this.away(`is away: ${messageOf(error)}`);
    }
    const { status } = response;
    const json = parseJson(response.body);
    const said = Complaint.safeParse(json).data?.errors.join(' ').replace(/\s+/g, ' ').trim();
    const why = `HTTP ${status}${said ? `: ${said.slice(0, 200)}` : ''}`;
    if (status >= 500 || status === 429) throw this.away(`is away (${why}).`);
    this.outage = null;
    if (status >= 300) throw new VaultRefusal(status, `Vault refuses ${path} (${why}).`);
    const parsed = reply.safeParse(json);
    if (!parsed.success) throw this.away(`is not what answers ${path} at VAULT_ADDR.`);
    return parsed.data;
  }

  /** Read at each use, since such files are replaced before they expire. */
  async read(name: FileSetting): Promise<string | undefined> {
    const path = this.settings[name];
    if (path === undefined) return undefined;
    return readFile(path, 'utf8').catch((error: unknown) => {
      throw this.away(`cannot be used without the file of ${name}: ${messageOf(error)}.`);
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async link(): Promise<Requester> {
    const [ca, cert, key] = await Promise.all(
      (['VAULT_CACERT', 'VAULT_CLIENT_CERT', 'VAULT_CLIENT_KEY'] as const).map((name) =>
        this.read(name),
      ),
    );
    const tls = {
      ca: ca === undefined ? ca : readCertificates(ca, 'file of VAULT_CACERT'),
      cert: cert === undefined ? cert : readCertificates(cert, 'file of VAULT_CLIENT_CERT'),
      key: key === undefined ? key : readPrivateKey(key),
    };
    return this.client.linkWith({ tls });
  }

  private away(why: string): HandfastError {
    this.outage = `Vault ${why}`;
    return new HandfastError('unavailable', this.outage);
  }
}
