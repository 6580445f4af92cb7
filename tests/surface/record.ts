// `npm run surface [-- RELEASE]`: records what this checkout offers, or the built release in that
// folder, for later versions to be held to. A version that is recorded is left as it is.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { stringify } from 'yaml';
import { ROOT } from '../support/command.ts';
import { startGateway } from '../support/gateway.ts';
import { READERS } from './read.ts';
import { RELEASES } from './releases.ts';

const root = resolve(process.argv[2] ?? ROOT);
const { version } = JSON.parse(await readFile(`${root}/package.json`, 'utf8'));
const folder = `${RELEASES}/${version}`;

if (existsSync(folder)) console.log(`Kept ${folder}.`);
else {
  const gateway = await startGateway({ bin: `${root}/bin/handfast.js` });
  const files = new Map<string, string>();
  try {
    for (const [part, read] of Object.entries(READERS))
      files.set(part, stringify(await read(root, gateway), { lineWidth: 0 }));
  } finally {
    await gateway.stop();
  }
  await mkdir(folder, { recursive: true });
  for (const [part, text] of files) await writeFile(`${folder}/${part}.yaml`, text);
  console.log(`Wrote ${folder}.`);
}
