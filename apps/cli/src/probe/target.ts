import type { Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';
import { parseJson } from '@handfast/a2a';
import {
  DidDocument,
  didWebOf,
  isLoopback,
  mirrorHostOf,
  type ResolveDid,
  resolveDidKey,
} from '@handfast/arp';
import type { Guard, GuardedClient, OutboundRequest, OutboundResponse } from '@handfast/outbound';
import { fetchDocument } from '@handfast/outbound/partners';
import { mirrorSuffix } from '../online.ts';
import { UsageError } from '../usage.ts';
import { demand, fit, type Outcome } from './outcome.ts';

const REFERENCE_MIRROR = '.agent.arp.run';
const LIMITS = { timeoutMs: 30_000, maxBytes: 4 * 1024 * 1024 };

export interface ProbeOptions {
  resolver: string;
  dns?: string;
  owner?: string;
  registrar?: string;
  revoked?: string;
  pair?: true;
}

/** The host under test. */
export class Target {
  /** Where it is asked, with a trailing slash. */
  readonly baseUrl: URL;
  /** The DID that it should have. On loopback any will do. */
  readonly did: string | undefined;
  /** Its name in the DNS, if it is a whole host and is reached there. */
  readonly name: string | undefined;
  private readonly suffix: string | undefined;

  constructor(
    given: string,
    readonly options: ProbeOptions,
    readonly network: { client: GuardedClient; guard: Guard; dns: Resolver },
  ) {
    const text = given.trim().replace(/\/*$/, '/');
    const url = URL.parse(text.includes('://') ? text : `https://${text}`);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new UsageError('Give a base URL, or a name such as ada.agent.');
    if (!['dns', 'mirror'].includes(options.resolver))
      throw new UsageError('The resolver is dns or mirror.');

    const { hostname, pathname } = url;
    const isWholeHost = pathname === '/' && !isLoopback(url) && !isIP(hostname);
    if (!isLoopback(url)) this.did = isWholeHost ? `did:web:${hostname}` : didWebOf(url.href);
    if (options.resolver === 'mirror') {
      this.suffix = mirrorSuffix() ?? REFERENCE_MIRROR;
      const mirror = mirrorHostOf(hostname, this.suffix);
      if (!mirror) throw new UsageError('Only a .agent name has a mirror.');
      url.hostname = mirror;
    } else if (isWholeHost) this.name = hostname;
    this.baseUrl = url;
  }

  /** `path` may be a whole URL. */
  request(path: string, rest?: Partial<OutboundRequest>): Promise<OutboundResponse> {
    return this.network.client.request({
      url: new URL(path, this.baseUrl).href,
      ...LIMITS,
      ...rest,
    });
  }

  async get(path: string): Promise<OutboundResponse> {
    const response = await this.request(path);
    demand(response.status === 200, `${path} answered HTTP ${response.status}.`);
    return response;
  }

  async json(path: string): Promise<unknown> {
    const { headers, body } = await this.get(path);
    demand(/[/+]json\b/i.test(headers['content-type'] ?? ''), `${path} is not served as JSON.`);
    return parseJson(body);
  }

  async document(): Promise<DidDocument> {
    return fit('did.json', DidDocument, await this.json('.well-known/did.json'));
  }

  /** The `key=value` pairs of the TXT record at `label` under the name. */
  async record(label: string): Promise<Record<string, string>> {
    const name = `${label}.${this.name}`;
    const [chunks = []] = await this.network.dns.resolveTxt(name).catch(({ code }) => {
      throw new Error(`There is no TXT record at ${name} (${code}).`);
    });
    const pairs = chunks.join('').matchAll(/([\w-]+)\s*=\s*([^;]*)/g);
    return Object.fromEntries([...pairs].map(([, key = '', value = '']) => [key, value.trim()]));
  }

  readonly resolveDid: ResolveDid = async (did) => {
    if (did.startsWith('did:key:')) return resolveDidKey(did);
    if (did === this.did) return this.document();
    return (await fetchDocument(this.network.client, did, this.suffix)).document ?? undefined;
  };
}

/** A probe that throws has failed, and the message says why. */
export type Probe = (target: Target) => Promise<Outcome>;
