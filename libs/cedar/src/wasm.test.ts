import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { CEDAR_PATH, V8_FLAG } from './wasm.ts';

/** Optimises a caller of Cedar, and has V8 discard that code while Cedar is reading its input. */
const PROGRAM = `
  require('node:v8').setFlagsFromString(process.argv[2]);
  const cedar = require(process.argv[1]);
  let discards = false;
  const input = { toJSON() { if (discards) %DeoptimizeFunction(call); return 'permit(principal, action, resource);'; } };
  function call() { return cedar.checkParsePolicySet({ staticPolicies: input }).type; }
  %PrepareFunctionForOptimization(cedar.checkParsePolicySet);
  %PrepareFunctionForOptimization(call);
  for (let run = 0; run < 50; run += 1) call();
  %OptimizeFunctionOnNextCall(call);
  call();
  discards = true;
  console.log(call());`;

it('survives the loss of optimised code during a call into Cedar', () => {
  const args = ['--allow-natives-syntax', '-e', PROGRAM, '--', CEDAR_PATH, V8_FLAG];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toBe('success\n');
});
