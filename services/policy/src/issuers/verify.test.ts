import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { KeySet } from './key-set.ts';
import { verifyToken } from './verify.ts';

const MINUTE = 60_000;
const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;
const CLAIMS = { iss: 'https://corp.test', aud: 'handfast', sub: 'desk', exp: inSeconds(600) };

async function keyOf(kid: string | undefined, alg = 'ES256') {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  const sign = (claims: object = {}) =>
    new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg, kid }).sign(privateKey);
  return { jwk: { ...(await exportJWK(publicKey)), kid }, sign };
}
const [first, second, forged] = await Promise.all([keyOf('1'), keyOf('2', 'EdDSA'), keyOf('1')]);

/** An issuer whose keys, health and clock are the test's to change. */
function issuerOf(keys = [first], changes: object = {}) {
  const host = { keys, isDown: false, fetches: 0, now: 0 };
  async function fetch() {
    host.fetches += 1;
    if (host.isDown) throw new Error('down');
    return { keys: host.keys.map(({ jwk }) => jwk) };
  }
  const terms = {
    name: 'corp',
    issuer: CLAIMS.iss,
    audience: 'handfast',
    for: 'workloads',
    ...changes,
  };
  return { host, terms: terms as any, keySet: new KeySet(fetch, () => host.now) };
}

async function verdictOn(
  token: string | Promise<string>,
  ...trusted: ReturnType<typeof issuerOf>[]
) {
  const found = await verifyToken(await token, 'workloads', trusted);
  return typeof found === 'string' ? found : `by ${found.by.terms.name}`;
}

describe('a token', () => {
  it.each([
    [{}, 'by corp'],
    [{ aud: ['other', 'handfast'] }, 'by corp'],
    [{ nbf: inSeconds(30) }, 'by corp'],
    [{ nbf: inSeconds(300) }, 'early'],
    [{ exp: inSeconds(-1) }, 'expired'],
    [{ exp: inSeconds(-300) }, 'expired'],
    [{ exp: undefined }, 'malformed'],
    [{ sub: undefined }, 'malformed'],
    [{ sub: 'desk\0' }, 'malformed'],
    [{ aud: undefined }, 'other_audience'],
    [{ aud: 'handfast-staging' }, 'other_audience'],
    [{ iss: 'https://corp.test/' }, 'unknown_issuer'],
    [{ cnf: { jkt: 'x' } }, 'bound_to_key'],
  ])('with %j is %s', async (claims, expected) => {
    expect(await verdictOn(first.sign(claims), issuerOf())).toBe(expected);
  });

  it("needs an asymmetric signature by one of the issuer's keys", async () => {
    const secret = Buffer.from(JSON.stringify(first.jwk));
    const shared = new SignJWT(CLAIMS).setProtectedHeader({ alg: 'HS256', kid: '1' }).sign(secret);
    expect(await verdictOn(shared, issuerOf())).toBe('other_algorithm');
    expect(await verdictOn(new UnsecuredJWT(CLAIMS).encode(), issuerOf())).toBe('other_algorithm');
    expect(await verdictOn(forged.sign(), issuerOf())).toBe('bad_signature');
    expect(await verdictOn('ey.no.jwt', issuerOf())).toBe('malformed');
  });

  it('that names no key is tried with each', async () => {
    const unnamed = await keyOf(undefined);
    expect(await verdictOn(unnamed.sign(), issuerOf([first, unnamed]))).toBe('by corp');
    expect(await verdictOn(unnamed.sign(), issuerOf([first, forged]))).toBe('bad_signature');
  });

  it("is never both a workload's and a user's", async () => {
    const both = [
      issuerOf(),
      issuerOf([first], { name: 'staff', audience: 'agents', for: 'users' }),
    ];
    expect(await verdictOn(first.sign(), ...both)).toBe('by corp');
    expect(await verdictOn(first.sign({ aud: 'agents' }), ...both)).toBe('other_purpose');
    const twofold = await first.sign({ aud: ['agents', 'handfast'] });
    expect(await verdictOn(twofold, ...both)).toBe('other_purpose');
    expect(await verifyToken(twofold, 'users', both)).toBe('other_purpose');
    expect(await verifyToken(await first.sign(), 'users', both)).toBe('other_purpose');
  });

  it('belongs to the cluster whose key signed it, though another of that name is down', async () => {
    const [east, west] = [
      issuerOf([first], { name: 'east' }),
      issuerOf([second], { name: 'west' }),
    ];
    east.host.isDown = true;
    expect(await verdictOn(second.sign(), east, west)).toBe('by west');
  });

  it('of SPIFFE goes by its trust domain', async () => {
    const spire = issuerOf([first], { issuer: 'spiffe://corp.test' });
    const svid = (sub: string) => first.sign({ iss: undefined, sub });
    expect(await verdictOn(svid('spiffe://corp.test/desk'), spire)).toBe('by corp');
    expect(await verdictOn(svid('spiffe://corp.test.other/desk'), spire)).toBe('unknown_issuer');
  });
});

describe("an issuer's keys", () => {
  async function fetched() {
    const issuer = issuerOf();
    await verdictOn(first.sign(), issuer);
    return issuer;
  }

  it('take in a new key at once', async () => {
    const issuer = await fetched();
    issuer.host.keys = [first, second];
    const verdicts = await Promise.all([1, 2, 3].map(() => verdictOn(second.sign(), issuer)));
    expect([new Set(verdicts), issuer.host.fetches]).toEqual([new Set(['by corp']), 2]);
  });

  it('are searched once in ten seconds for keys that do not exist', async () => {
    const issuer = await fetched();
    for (; issuer.host.now < 20_000; issuer.host.now += 1_000)
      expect(await verdictOn(second.sign(), issuer)).toBe('bad_signature');
    expect(issuer.host.fetches).toBe(3);
  });

  it('lose a withdrawn key after five minutes', async () => {
    const issuer = await fetched();
    Object.assign(issuer.host, { keys: [second], now: 5 * MINUTE });
    await issuer.keySet.current();
    expect(await verdictOn(first.sign(), issuer)).toBe('bad_signature');
  });

  it('serve for an hour of an outage, in which no unknown key is called bad', async () => {
    const issuer = await fetched();
    Object.assign(issuer.host, { isDown: true, now: 59 * MINUTE });
    expect(await verdictOn(first.sign(), issuer)).toBe('by corp');
    for (let count = 0; count < 3; count += 1)
      await expect(verdictOn(second.sign(), issuer)).rejects.toThrow('down');
    expect(issuer.host.fetches).toBe(2);

    issuer.host.now = 60 * MINUTE;
    await expect(verdictOn(first.sign(), issuer)).rejects.toThrow('down');
    Object.assign(issuer.host, { isDown: false, now: 61 * MINUTE });
    expect(await verdictOn(first.sign(), issuer)).toBe('by corp');
  });
});
