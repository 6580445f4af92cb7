import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { SHAPES } from './test-shapes.ts';
import { CEDAR_PATH } from './wasm.ts';

/** Makes the calls that the engine makes, and prints each policy's decision. */
const PROGRAM = `
  const cedar = require(process.argv[1]);
  const [agent, action] = [{ type: 'Agent', id: 'a' }, { type: 'Action', id: 'read' }];
  const call = { principal: agent, action, resource: agent, context: { no: false }, entities: [] };
  try {
    for (const text of process.argv.slice(2)) {
      const [policy] = cedar.policySetTextToParts(text).policies;
      cedar.policyToJson(policy);
      cedar.preparsePolicySet('set', { staticPolicies: { policy } });
      console.log(cedar.statefulIsAuthorized({ ...call, preparsedPolicySetId: 'set' }).response.decision);
    }
  } catch (error) {
    console.log(error.name);
  }`;

it("keeps optimised Cedar within 60% of a main thread's stack", () => {
  const largest = Object.values(SHAPES).map(({ of, largest }) => of(largest));
  // This overflows only in optimised code, and so shows that the code was optimised.
  const beyond = SHAPES.branches.of(150);
  const flags = ['--no-liftoff', `--stack-size=${Math.round(984 * 0.6)}`];
  const args = [...flags, '-e', PROGRAM, '--', CEDAR_PATH, ...largest, beyond];
  const answers = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n');
  expect(answers).toEqual([...largest.map(() => 'allow'), 'RangeError']);
});
