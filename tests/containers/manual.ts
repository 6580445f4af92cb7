import { readFileSync } from 'node:fs';
import { cleanEnvironment, ROOT } from '../support/command.ts';
import { execute } from '../support/programs.ts';
import { withHealthChecks } from './podman.ts';

const PAGE = readFileSync(`${ROOT}/docs/guides/deploy.md`, 'utf8');

/** The first code block in a language under a heading of docs/guides/deploy.md. */
export function blockOf(heading: string, language = 'sh'): string {
  const section = PAGE.split(/^##+ /m).find((text) => text.startsWith(`${heading}\n`));
  const block = section?.match(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'm'))?.[1];
  if (!block) throw new Error(`docs/guides/deploy.md has no ${language} block under "${heading}".`);
  return block;
}

/** A reader's terminal: what one script exports, the next has. A script stops at its first error. */
export function terminalIn(folder: string) {
  const env = { ...cleanEnvironment(), PATH: `${import.meta.dirname}/bin:${process.env.PATH}` };
  return (script: string) => {
    const lines = ['touch .exported', '. ./.exported', script, 'export -p > .exported'];
    const args = ['-e', '-o', 'pipefail', '-c', lines.join('\n')];
    const running = execute('bash', args, { cwd: folder, env }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return withHealthChecks(running);
  };
}
