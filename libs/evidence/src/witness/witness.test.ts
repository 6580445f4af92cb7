import { generateKeyPairSync, sign } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import {
  assertSigned,
  checkpointTextOf,
  formatKey,
  parseKey,
  parseWitnessKey,
  signatureLineOf,
  signedNoteOf,
  textOf,
} from '../checkpoint.ts';
import { keyChangeTextOf } from '../key-change.ts';
import { leafHashOf, toBase64 } from '../merkle/hashes.ts';
import { tilePathsOf, Tree } from '../merkle/tree.ts';
import { forkIn, verifyConflict } from './conflict.ts';
import { cosign, cosignatureIn } from './cosignature.ts';
import {
  EMPTY_TREE,
  formatSubmission,
  parseSubmission,
  signedOnlyBy,
  statusOf,
} from './submission.ts';
import { testimoniesOf, witnessedIn } from './witnessed.ts';

const ORIGIN = 'log.example/ledger';

function party(name: string, cosigns?: true) {
  const pair = generateKeyPairSync('ed25519');
  const publicKey = pair.publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  const key = { name, publicKey, cosigns };
  return { key, sign: (text: string) => sign(null, Buffer.from(text), pair.privateKey) };
}
const [log, witness] = [party(ORIGIN), party('witness.example/w1', true)];

/** `altered` is the index of a leaf that differs from the honest history's. */
function treeOf(size: number, altered = -1) {
  const tree = new Tree(0);
  tree.append(
    Array.from({ length: size }, (_, at) => leafHashOf(at === altered ? 'other' : `${at}`)),
  );
  return tree;
}
const headOf = (tree: Tree) => ({ size: tree.size, root: tree.root() });
function noteOf(tree: Tree, signer = log, extension = '') {
  const text = checkpointTextOf({ origin: ORIGIN, ...headOf(tree) }) + extension;
  return signedNoteOf(text, signer.key, signer.sign(text));
}
const cosigned = async (note: string, time = new Date(1e12)) =>
  note + (await cosign(note, witness.key, time, async (text) => witness.sign(text)));

describe("C2SP's own examples", () => {
  const TEXT =
    'example.com/behind-the-sofa\n20852163\nCsUYapGGPo4dkMgIAUqom/Xajj7h2fB2MPA3j2jxq2I=\n';
  const NOTE = `${TEXT}
— example.com/behind-the-sofa Az3grlgtzPICa5OS8npVmf1Myq/5IZniMp+ZJurmRDeOoRDe4URYN7u5/Zhcyv2q1gGzGku9nTo+zyWE+xeMcTOAYQ8=
— example.com/behind-the-sofa opLqBQsREYCgu6xQkYQwJr9fo45a62DN9EdmHXnZdXNqlcVGlCum2Wks+49/V6267UEjw6QUXTS5Rovnzv++qbSzm9Q=
`;

  it('verifies the note of signed-note', () => {
    const key = parseKey('example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k');
    const note = `This is an example message.

— example.com/foo Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM=
`;
    expect(() => assertSigned(note, textOf(note), key, 'It')).not.toThrow();
    expect(() => assertSigned(note, 'Another.\n', key, 'It')).toThrow(/altered/);
  });

  it('reads and writes the request of tlog-witness', () => {
    const body = `old 20852014
PlRNCrwHpqhGrupue0L7gxbjbMiKA9temvuZZDDpkaw=
jrJZDmY8Y7SyJE0MWLpLozkIVMSMZcD5kvuKxPC3swk=
5+pKlUdi2LeF/BcMHBn+Ku6yhPGNCswZZD1X/6QgPd8=
/6WVhPs2CwSsb5rYBH5cjHV/wSmA79abXAwhXw3Kj/0=

${NOTE}`;
    const submission = parseSubmission(body);
    expect(submission).toMatchObject({ old: 20852014, size: 20852163, note: NOTE });
    expect(submission.proof).toHaveLength(4);
    expect(formatSubmission(submission)).toBe(body);
  });

  it('signs the message of tlog-cosignature, and lays the line out as it does', async () => {
    const theirs = Buffer.from(
      'jWbPPwAAAABkGFDLEZMHwSRaJNiIDoe9DYn/zXcrtPHeolMI5OWXEhZCB9dlrDJsX3b2oyin1nPZqhf5nNo0xUe+mbIUBkBIfZ+qnA==',
      'base64',
    );
    const line = await cosign(NOTE, witness.key, new Date(1679315147_000), async (text) => {
      expect(text).toBe(`cosignature/v1\ntime 1679315147\n${TEXT}`);
      return theirs.subarray(12);
    });
    expect(Buffer.from(line.split(' ')[2]!, 'base64').subarray(4)).toEqual(theirs.subarray(4));
  });

  it("gives a public witness's key the id that it publishes", () => {
    const key =
      'staging.witness.transparency.goog/ring-any-bells+2e1a8dc9+BG5JTpLc3FJtwzgh1Uv+Qelz9qeOH2bfWjS1s0s+y4rL';
    expect(formatKey(parseWitnessKey(key))).toBe(key);
    expect(() => parseKey(key)).toThrow(/not a verifier key/);
    expect(() => parseWitnessKey(formatKey(log.key))).toThrow(/not a witness's/);
  });

  it('names tiles as tlog-tiles does', () => {
    expect(tilePathsOf({ level: 0, index: 1234067 }, 1e9)).toEqual(['tile/0/x001/x234/067']);
    expect(tilePathsOf({ level: 1, index: 1 }, 70_000)).toEqual(['tile/1/001.p/17', 'tile/1/001']);
    expect(tilePathsOf({ level: 0, index: 1 }, 256)).toEqual([]);
  });
});

describe('a submission', () => {
  const note = noteOf(treeOf(9));
  const hash = `${toBase64(leafHashOf(''))}\n`;

  it.each([
    ['a leading zero', `old 05\n\n${note}`],
    ['no empty line', `old 0\n${note}`],
    ['carriage returns', `old 0\n\n${note}`.replaceAll('\n', '\r\n')],
    ['64 hashes', `old 1\n${hash.repeat(64)}\n${note}`],
    ['65 signatures', `old 0\n\n${note}${'— other AAAAAAAA\n'.repeat(64)}`],
    ['a long text', `old 0\n\n${noteOf(treeOf(9), log, `${'x'.repeat(2048)}\n`)}`],
  ])('is refused with %s', (_, body) => {
    expect(() => parseSubmission(body)).toThrow(
      expect.objectContaining({ code: 'evidence_invalid' }),
    );
  });

  it.each([
    [200, 0, 0, treeOf(9)],
    [200, 5, 5, treeOf(9)],
    [200, 5, 5, treeOf(5)],
    [400, 5, 5, treeOf(4)],
    [409, 5, 0, treeOf(9)],
    [409, 5, 0, treeOf(4)],
    [409, 5, 5, treeOf(5, 2)],
    [422, 5, 5, treeOf(9, 2)],
  ])('gets %i from a witness that holds %i, for old %i', (status, held, old, tree) => {
    const proof = old <= tree.size ? tree.consistencyProof(old) : [];
    expect(statusOf({ ...headOf(tree), old, proof, note }, headOf(treeOf(held)))).toBe(status);
  });

  it('gets 422 for a proof from nothing', () => {
    const submission = { ...headOf(treeOf(9)), old: 0, proof: [leafHashOf('')], note };
    expect(statusOf(submission, EMPTY_TREE)).toBe(422);
  });

  it("keeps the log's signature alone, and has its extension lines cosigned", async () => {
    const extended = noteOf(treeOf(9), log, 'Timestamp: 1\n');
    expect(signedOnlyBy(`${extended}— stranger AAAAAAAA\n`, log.key)).toBe(extended);
    expect(signedOnlyBy(noteOf(treeOf(9), party(ORIGIN)), log.key)).toBeUndefined();
    const both = await cosigned(extended);
    expect(cosignatureIn(both, witness.key)?.time).toEqual(new Date(1e12));
    expect(
      cosignatureIn(both.replace('Timestamp: 1', 'Timestamp: 2'), witness.key),
    ).toBeUndefined();
  });
});

describe('a fork', () => {
  it('is found between any two sizes, and never in an honest history', () => {
    for (let held = 1; held <= 17; held += 1) {
      for (let size = held; size <= 18; size += 1) {
        const [honest, forked, other] = [
          treeOf(size),
          treeOf(size, held - 1),
          treeOf(held, held - 1).root(),
        ];
        const forkOf = (tree: Tree, root?: Buffer) =>
          forkIn(headOf(treeOf(held)), headOf(tree), { proof: tree.consistencyProof(held), root })
            ?.root;
        expect([forkOf(honest), forkOf(honest, other)]).toEqual([undefined, undefined]);
        expect(forkOf(forked, other)).toEqual(other);
        const needsRoot = size > held && Number.isInteger(Math.log2(held));
        expect(forkOf(forked)).toEqual(needsRoot ? undefined : other);
      }
    }
  });

  const evidenceOf = (shown: Tree, signer = log) => ({
    status: 'forked',
    cosigned: noteOf(treeOf(8)),
    shown: noteOf(shown, signer),
    root: toBase64(treeOf(8, 3).root()),
    proof: shown.consistencyProof(8).map(toBase64),
    keyChanges: [] as string[],
  });

  it('is proved by its evidence, which nobody can make against an honest log', () => {
    expect(verifyConflict(evidenceOf(treeOf(11, 3)), log.key)).toMatchObject({
      valid: true,
      size: 8,
    });
    for (const evidence of [
      evidenceOf(treeOf(11)),
      { ...evidenceOf(treeOf(11)), status: 'behind' },
      evidenceOf(treeOf(11, 3), party(ORIGIN)),
      {},
    ])
      expect(verifyConflict(evidence, log.key).valid).toBe(false);
  });

  it('is proved across a declared change of key, to one who trusts either', () => {
    const next = party(ORIGIN);
    const text = keyChangeTextOf({ from: log.key, to: next.key, ...headOf(treeOf(9, 3)) });
    const declaration =
      signedNoteOf(text, log.key, log.sign(text)) + signatureLineOf(next.key, next.sign(text));
    const evidence = { ...evidenceOf(treeOf(11, 3), next), keyChanges: [declaration] };
    expect(
      [log, next, party(ORIGIN)].map(({ key }) => verifyConflict(evidence, key).valid),
    ).toEqual([true, true, false]);
  });
});

describe('a closing record', () => {
  const testimonyFrom = (size: number, carried: unknown, altered?: number) =>
    testimoniesOf([witness.key], noteOf(treeOf(size + 1, altered)), carried, leafHashOf(`${size}`));

  it.each([
    [1, 1],
    [5, 8],
    [7, 7],
    [200, 255],
    [256, 256],
    [3, 600],
  ])('carries a cosignature of %i records to a tree of %i', async (size, before) => {
    const carried = witnessedIn(treeOf(before), [await cosigned(noteOf(treeOf(size)))]);
    expect(testimonyFrom(before, carried)).toMatchObject([{ size, newer: before + 1 - size }]);
  });

  it("cannot lend a rewritten history the first one's cosignature", async () => {
    const notes = [await cosigned(noteOf(treeOf(5)))];
    for (const tree of [treeOf(9), treeOf(9, 2)])
      expect(() => testimonyFrom(9, witnessedIn(tree, notes), 2)).toThrow(/rewritten/);
    expect(() => testimonyFrom(9, undefined)).toThrow(/no cosignature/);
  });
});
