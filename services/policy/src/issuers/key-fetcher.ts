import { Bus } from '@handfast/bus';
import { type Jwks, MAX_JWKS_LENGTH, openSecretOf, readJwks } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { tryParseJson } from '@handfast/json';
import { RuntimeClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Cluster, type Pass } from './cluster.ts';
import { type StoredIssuer, streamOf } from './issuer.ts';

/** Two requests must fit in the time that a call's decision has. */
const TIMEOUT_MS = 4_000;

const Metadata = z.object({ issuer: z.string(), jwks_uri: z.url() });

/** OpenID Connect Discovery §4, and then RFC 8414 §3. */
function metadataUrlsOf(issuer: string): string[] {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  return [
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
  ];
}

const faulty = (message: string): HandfastError => new HandfastError('upstream_invalid', message);

/** Gets an issuer's keys through the guarded client. */
@Injectable()
export class KeyFetcher {
  constructor(
    private readonly client: RuntimeClient,
    private readonly cluster: Cluster,
    private readonly bus: Bus,
  ) {}

  async keysOf(stored: StoredIssuer): Promise<Jwks> {
    const { jwks, jwksUrl } = stored.source;
    if (jwks) return jwks;
    const pass = await this.passFor(stored);
    if (jwksUrl) return readJwks(await this.get([jwksUrl], pass));

    const { issuer } = stored.terms;
    const { data } = Metadata.safeParse(tryParseJson(await this.get(metadataUrlsOf(issuer), pass)));
    if (!data) throw faulty(`The metadata of ${issuer} names no jwks_uri.`);
    if (data.issuer !== issuer)
      throw faulty(`The metadata of ${issuer} names the issuer ${data.issuer.slice(0, 255)}.`);
    const [from, to] = [new URL(issuer), new URL(data.jwks_uri)];
    if (from.protocol === 'https:' && to.protocol !== 'https:')
      throw faulty(`The metadata of ${issuer} names keys that are not served over HTTPS.`);
    // Kubernetes names its own address. Only a host that the issuer's CA vouches for is told the bearer.
    const mayShow = to.origin === from.origin || (pass.ca && to.protocol === 'https:');
    return readJwks(await this.get([to.href], mayShow ? pass : { ca: pass.ca }));
  }

  private async passFor({ terms, source }: StoredIssuer): Promise<Pass> {
    if (this.cluster.serves(source.jwksUrl)) return this.cluster.pass();
    const { ca, sealedBearer: sealed } = source;
    const opened =
      sealed && (await this.bus.call(openSecretOf('issuer'), { id: streamOf(terms.name), sealed }));
    return { ca: ca ?? undefined, bearer: opened ? opened.secret : undefined };
  }

  /** The first of `urls` that exists. Many servers answer 401 or 403 for a path that they lack. */
  private async get([url = '', ...others]: string[], pass: Pass): Promise<string> {
    const link = this.client.linkWith({
      tls: pass.ca ? { ca: pass.ca } : undefined,
      credentials: pass.bearer ? { authorization: `Bearer ${pass.bearer}` } : undefined,
    });
    const { status, body } = await link.request({
      url,
      headers: { accept: 'application/json, application/jwk-set+json' },
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_JWKS_LENGTH,
    });
    if (status === 200) return body.toString();
    if (status < 500 && others.length > 0) return this.get(others, pass);
    throw faulty(`${url} answered with the status ${status}.`);
  }
}
