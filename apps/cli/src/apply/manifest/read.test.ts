import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readManifest } from './read.ts';

async function read(text: string) {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'a.yaml'), text);
  return readManifest([join(folder, 'a.yaml')], { role: 'admin' }, { LINE: 's3cret' });
}

const AGENT = 'version: 1\nagents:\n  - name: a\n';
const CONNECTION = 'version: 1\nconnections:\n  - agent: a\n    peer: b\n';
const AGREEMENT = 'version: 1\nagreements:\n  - name: a\n    agents: { owner: a }\n    peers:';
const CHANNEL = 'version: 1\nchannels:\n  - { name: a';
const ISSUER = 'version: 1\nissuers:\n  - name: a\n';
const BOMB = Array.from(
  { length: 9 },
  (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`,
);

it.each([
  ['', '1 : The file is empty'],
  ['```yaml\nversion: 1\n```', '1 : The line is a Markdown code fence'],
  ['agents: []', '1 version: This release reads `version: 1`'],
  ['version: 2\nnovel: true', '1 version: This release reads'],
  ['version: 1\nagent: []', '2 agent: Unknown field. The fields are: version, agents'],
  [`${AGENT}    name: b`, '4 agents[0].name: This key is given twice'],
  [`${AGENT}    owner: 007`, '4 agents[0].owner: Expected text. Put the value in quotes'],
  [`${AGENT}    owner: !vault a`, '4 agents[0].owner: Tags are not supported'],
  [`${AGENT}    owner: "s3cret`, '4 agents[0].owner: Not valid YAML'],
  [`${AGENT}\towner: a\n\tworker: true`, 'Not valid YAML: Tabs are not allowed'],
  ['version:\u00A0s3cret\nagents: []', 'The line has a no-break space'],
  [`${AGENT}    worker: 'true'`, '4 agents[0].worker: Expected true or false, written plainly'],
  [`${AGENT}    credential: s3cret`, '4 agents[0].credential: Unknown field'],
  [`${AGENT}    upstream: https://u:s3cret@a.test`, '4 agents[0].upstream: Secrets do not belong'],
  [
    `${AGENT}    webhook: https://a.test\n    credentialEnv: s3cret`,
    '5 agents[0].credentialEnv: This environment variable is empty',
  ],
  [
    `x-a: &a\n  idempotent: 1\n${AGENT}    <<: *a`,
    '2 agents[0].idempotent: Expected true or false',
  ],
  [`${AGREEMENT} { labels: { a: b } }`, '5 agreements[0].peers.owner: A group needs an owner'],
  [`${AGREEMENT} { owner: b, label: {} }`, '5 agreements[0].peers.label: Unknown field'],
  [
    `${AGREEMENT} { owner: b }\n    expires: 2030-01-31`,
    '6 agreements[0].expires: Expected a duration',
  ],
  [`${ISSUER}    issuer: https://a.test`, '4 issuers[0].issuer: This needs an audience'],
  [
    `${ISSUER}    issuer: i\n    audience: a\n    jwksFile: a.yaml`,
    '6 issuers[0].jwksFile: The key set is not a JWKS',
  ],
  [`${CHANNEL}, url: 'https://a.test' }`, '3 channels[0]: A webhook needs secretEnv'],
  [
    `${CHANNEL}, format: slack, urlEnv: LINE }`,
    '3 channels[0].urlEnv: What this holds is not valid',
  ],
  [
    `${CHANNEL}, url: 'https://a.test', secretEnv: LINE }`,
    '3 channels[0].secretEnv: What this holds is not valid',
  ],
  [`${CONNECTION}    policy:`, '5 connections[0].policy: Expected text, but found no value'],
  [`${CONNECTION}    scopes: []`, '5 connections[0].scopes: This cannot be empty'],
  [`${CONNECTION}    policyFile: none.cedar`, '5 connections[0].policyFile: The policy file'],
  [`${CONNECTION}    expires: 01/02/2030`, '5 connections[0].expires: Give a duration'],
  [`${CONNECTION}    renewBefore: 30d`, '5 connections[0].renewBefore: This needs `expires`'],
  [
    `${CONNECTION}    renew: auto\n    expires: 2999-01-31`,
    '5 connections[0].renew: This needs `expires`',
  ],
  [`${CONNECTION}    overlap: 24`, '5 connections[0].overlap: Expected a duration'],
  [`${CONNECTION}    overlap: 91d`, '5 connections[0].overlap: The limit is 90d'],
  [`${CONNECTION}    scopes: &a [*a]`, '3 connections[0]: This holds more than 64 levels'],
  [['x-0: &a0 [x]', ...BOMB].join('\n'), '1 : Aliases expand an anchor more than the limit'],
  ['#'.repeat(1_024_001), '1 : The file is over 1000 KiB'],
])('places problem %#', async (text, expected) => {
  const { problems } = await read(text);

  expect(problems.map(({ line, field, message }) => `${line} ${field}: ${message}`)).toEqual([
    expect.stringContaining(expected),
  ]);
  expect(JSON.stringify(problems)).not.toContain('s3cret');
});

it('reads several documents as Windows saves them, and empty sections', async () => {
  const text = `\uFEFF${AGENT}grants:\n---\n${AGENT.replace(': a', ': " B "')}---\n`;
  const { manifest, problems } = await read(text.replaceAll('\n', '\r\n'));

  expect(problems).toEqual([]);
  expect(manifest.agents.map((agent) => [agent.name, agent.at().line])).toEqual([
    ['a', 3],
    ['b', 8],
  ]);
});

it('reads the YAML of a folder at any depth, once, and passes over nothing else in silence', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const problemsOf = async () =>
    (await readManifest([folder], { role: 'admin' }, {})).problems.map(({ message }) => message);
  expect(await problemsOf()).toEqual(['The folder holds no .yaml or .yml file.']);

  for (const file of ['b.YML', 'a/z.yaml', '.github/ci.yaml', 'a/no.tests.yaml', 'b.yaml.bak']) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), AGENT);
  }
  await symlink(folder, join(folder, 'a/loop'));
  const { manifest } = await readManifest([folder], { role: 'admin' }, {});
  expect(manifest.agents.map((agent) => relative(folder, agent.at().file))).toEqual([
    'a/z.yaml',
    'b.YML',
  ]);

  await symlink(join(folder, 'gone'), join(folder, 'team'));
  expect(await problemsOf()).toEqual([expect.stringMatching(/^The folder cannot be read.*team/)]);
});
