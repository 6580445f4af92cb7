import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '../support/command.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { READERS, RELEASES } from './read.ts';
import { breachesOf } from './surface.ts';

/** Upstream ARP refuses this member, so only the card for a client that asks for A2A 1.0 has it. */
const GIVEN_UP = /^public GET \/snapshots\/\S+ as admin, gives:? securityRequirements\b/;

describe('what each release offered', () => {
  let gateway: Gateway;
  beforeAll(async () => {
    const types = promisify(execFile)(process.execPath, [`${ROOT}/scripts/build.mjs`, '--types']);
    gateway = await startGateway();
    await types;
  });
  afterAll(() => gateway?.stop());

  it.each(Object.keys(READERS))('is still offered: %s', { timeout: 180_000 }, async (part) => {
    const current = await READERS[part](ROOT, gateway);
    for (const version of readdirSync(RELEASES)) {
      const released = parse(readFileSync(`${RELEASES}/${version}/${part}.yaml`, 'utf8'));
      expect(released).not.toEqual({});
      const breaches = breachesOf(released, current).filter((breach) => !GIVEN_UP.test(breach));
      expect(breaches, `since ${version}`).toEqual([]);
    }
  });
});

describe('a change', () => {
  const breaches = (aspect: string, before: string, after: string) =>
    breachesOf({ it: { [aspect]: before } }, { it: { [aspect]: after } });

  it.each([
    ['roles', 'admin owner', 'admin'],
    ['needs', '1', '1 2'],
    ['takes', 'a?:string', ''],
    ['takes', 'a?:string', 'a:string'],
    ['takes', 'a:string', "a:'x'"],
    ['takes', 'a:number', 'a:integer'],
    ['takes', '', 'a:string'],
    ['gives', 'a:string', ''],
    ['gives', 'a:string', 'a?:string'],
    ['gives', 'a:string', 'a:string|null'],
    ['gives', "a:'x'|'y'", "a:'x'"],
  ])('breaks programs if what %s "%s" becomes "%s"', (aspect, before, after) => {
    expect(breaches(aspect, before, after)).toHaveLength(1);
  });

  it.each([
    ['roles', 'admin', 'admin owner'],
    ['needs', '1 2', '1'],
    ['takes', "a:'x'", 'a?:string|null b?:string'],
    ['gives', 'a?:string|null', 'a:string b:string'],
    ['gives', "a:'x'", "a:'x'|'y'"],
  ])('breaks none if what %s "%s" becomes "%s"', (aspect, before, after) => {
    expect(breaches(aspect, before, after)).toEqual([]);
  });

  it('breaks programs if a thing is taken away', () => {
    expect(breachesOf({ it: {} }, {})).toEqual(['it is gone']);
  });
});
