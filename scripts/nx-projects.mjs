// Tells Nx each workspace's kind and targets, so that no package.json repeats them.
import { dirname } from 'node:path';

const KINDS = {
  apps: { projectType: 'application', tags: ['kind:app'] },
  services: { projectType: 'application', tags: ['kind:service'] },
  libs: { projectType: 'library', tags: ['kind:library'] },
};

const targets = {
  lint: { command: 'oxlint --type-aware --deny-warnings {projectRoot}' },
  'format:check': { command: 'prettier --check {projectRoot}' },
  test: { command: 'vitest run --passWithNoTests {projectRoot}/src/' },
};

export const createNodes = [
  `{${Object.keys(KINDS).join()}}/*/package.json`,
  (files) =>
    files.map((file) => {
      const project = { ...KINDS[file.split('/')[0]], targets };
      return [file, { projects: { [dirname(file)]: project } }];
    }),
];
