import { expect, it } from 'vitest';
import { examineWitnessing } from './witnesses.ts';

const pageOf = async (items: object[]): Promise<any> => ({ items });
const findingsOf = async (witnesses: object[], logs: object[] = []) =>
  (await examineWitnessing(pageOf(witnesses), pageOf(logs))).map(
    ({ status, detail }) => `${status} ${detail}`,
  );
const cosigning = { name: 'w', problem: null, cosignedAt: new Date().toISOString() };
const like = (...patterns: RegExp[]) => patterns.map((each) => expect.stringMatching(each));

it.each([
  ['there is no witness', []],
  ['none has cosigned yet', [{ ...cosigning, cosignedAt: null }]],
  ['the last did so long ago', [{ ...cosigning, cosignedAt: '2020-01-01T00:00:00.000Z' }]],
])('warns that nobody cosigns if %s', async (_, witnesses) => {
  expect(await findingsOf(witnesses)).toEqual(like(/^warn Nobody cosigns/));
});

it('names a witness that fails, and does not count it', async () => {
  const failing = { ...cosigning, name: 'down', problem: 'It answered HTTP 500.' };
  expect(await findingsOf([failing])).toEqual(like(/^warn .* down .*500/, /^warn Nobody/));
  expect(await findingsOf([failing, cosigning])).toEqual(like(/^warn .* down /, /^pass /));
});

it('warns of each log that is not consistent', async () => {
  const logs = ['consistent', 'silent', 'behind', 'forked'].map((status) => ({
    origin: 'a.test/ledger',
    status,
    problem: null,
  }));
  expect(await findingsOf([cosigning], logs)).toEqual(
    like(/^pass /, /^warn .* silent\.$/, /^warn .* behind.*evidence/, /^warn .* forked.*evidence/),
  );
});

it('says nothing to one who may not ask', async () => {
  const refused = Promise.reject(new Error('Not permitted.'));
  expect(await examineWitnessing(refused, refused)).toEqual([]);
});
