import { baseUrlsOf, keyDocumentOf } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import { describe, expect, it } from 'vitest';
import { MAX_NEW_DIDS_PER_HOST_A_MINUTE, RemoteDocuments } from './remote-documents.ts';

const ADA = 'did:web:ada.agent';
const [NAME, MIRROR] = ['ada.agent', 'ada.mirror.test'].map(
  (host) => `https://${host}/.well-known/did.json`,
);
const documentOf = (did, key = 'z1') => keyDocumentOf(did, did, key);

/** A network in which only the given URLs can be reached. A number is an HTTP status. */
function networkOf(pages) {
  const asked = [];
  async function request({ url }) {
    asked.push(url);
    const page = pages[url];
    if (!page) throw new HandfastError('upstream_unreachable', 'No route.');
    const status = typeof page === 'number' ? page : 200;
    return { status, headers: {}, body: Buffer.from(`\uFEFF${JSON.stringify(page)}`) };
  }
  const documents = new RemoteDocuments({ request }, { HANDFAST_MIRROR_SUFFIX: '.mirror.test' });
  return { asked, documents };
}

describe('where a did:web is looked for', () => {
  it.each([
    ['did:web:a.test', ['https://a.test/']],
    ['did:web:a.test%3A8443:id:bo', ['https://a.test:8443/id/bo/']],
    ['did:web:127.0.0.1%3A81:x', ['https://127.0.0.1:81/x/', 'http://127.0.0.1:81/x/']],
    ['did:web:127.0.0.1.a.test', ['https://127.0.0.1.a.test/']],
    ['did:web:a.test%40b.test', []],
    ['did:web:a.test%2Fx', []],
    ['did:web:a.test:..:x', []],
    ['did:web:a.test:%2e%2E:x', []],
    ['did:web:a.test::x', []],
    ['did:key:z6Mk', []],
  ])('%s', (did, urls) => {
    expect(baseUrlsOf(did).map(String)).toEqual(urls);
  });
});

describe('remote DID documents', () => {
  it('come from the mirror only when the name cannot be reached', async () => {
    const mirrored = networkOf({ [MIRROR]: documentOf(ADA) });
    expect((await mirrored.documents.resolve(ADA)).baseUrl).toBe('https://ada.mirror.test/');
    expect(mirrored.asked).toEqual([NAME, MIRROR]);

    const gone = networkOf({ [NAME]: 404, [MIRROR]: documentOf(ADA) });
    expect((await gone.documents.resolve(ADA)).failure).toMatchObject({ retryable: false });
  });

  it('must be about the DID that was asked for', async () => {
    const { documents } = networkOf({ [NAME]: documentOf('did:web:bo.agent') });
    expect((await documents.resolve(ADA)).document).toBeNull();
  });

  it('are fetched once for any number who want a fresh copy', async () => {
    const pages = { [NAME]: documentOf(ADA) };
    const { documents, asked } = networkOf(pages);
    await documents.resolve(ADA);
    pages[NAME] = documentOf(ADA, 'z2');
    expect((await documents.resolve(ADA)).document).toEqual(documentOf(ADA));

    const all = await Promise.all(Array.from({ length: 50 }, () => documents.resolve(ADA, true)));
    expect(all.map(({ document }) => document)).toEqual(Array(50).fill(pages[NAME]));
    expect(asked).toHaveLength(2);
  });

  it('stop being asked for under made-up paths, while a known one still resolves', async () => {
    const { documents, asked } = networkOf({ [NAME]: documentOf(ADA) });
    await documents.resolve(ADA);
    await Promise.all(Array.from({ length: 500 }, (_, n) => documents.resolve(`${ADA}:${n}`)));
    expect(asked.filter((url) => url.includes('ada.agent'))).toHaveLength(
      MAX_NEW_DIDS_PER_HOST_A_MINUTE,
    );
    expect((await documents.resolve(ADA, true)).document).not.toBeNull();
  });
});
