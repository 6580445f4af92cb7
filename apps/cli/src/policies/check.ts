import { existsSync } from 'node:fs';
import type { Findings, TestCase, TestResult } from '@handfast/decision';
import { invalidRequest } from '@handfast/errors';
import type { Command } from 'commander';
import { printWarnings } from '../agents/warnings.ts';
import { readDocumentFile } from '../document-file.ts';
import { printResult } from '../output/print.ts';
import { indented } from '../output/text.ts';
import { readPolicyFile } from '../pairing/policy-file.ts';
import { examples } from '../usage.ts';

interface Checked extends Findings {
  valid: boolean;
  kind: 'policy' | 'guardrail';
  tests: TestResult[];
  passed: number;
  failed: number;
}

async function readTestCases(path: string): Promise<TestCase[]> {
  const [{ TestCase }, document] = await Promise.all([
    import('@handfast/decision'),
    readDocumentFile(path, 'test file', 'invalid_request', { exactNumbers: true }),
  ]);
  const invalid = (fault: string): Error => invalidRequest(`The test file ${path} ${fault}.`);
  if (!Array.isArray(document) || document.length === 0) throw invalid('must hold a list of cases');
  return document.map((given: unknown, index) => {
    const { data, error } = TestCase.safeParse(given);
    if (data) return data;
    const problems = error.issues.map(({ path, message }) =>
      [path.join('.'), message].filter(Boolean).join(': '),
    );
    throw invalid(`is wrong in case ${index + 1}: ${problems.join('; ')}`);
  });
}

function testsBeside(file: string): string | undefined {
  const stem = file.replace(/\.cedar$/i, '');
  return ['yaml', 'yml', 'json']
    .map((type) => `${stem}.tests.${type}`)
    .find((path) => existsSync(path));
}

function describeTest({
  name,
  passed,
  expected,
  decision,
  reason,
  rules,
  errors,
}: TestResult): string[] {
  if (passed) return [`pass  ${name}`];
  const got = `${decision} (${[reason, ...rules].join(', ')})`;
  return [`FAIL  ${name}: expected ${expected}, got ${got}`, ...errors.flatMap(indented)];
}

function describeChecked({ kind, errors, tests, passed, failed }: Checked): string[] {
  if (errors.length > 0) return errors.map(({ message }) => message);
  const summary =
    tests.length > 0 ? `${passed} passed, ${failed} failed.` : 'It has no test cases.';
  return [...tests.flatMap(describeTest), `The ${kind} is well formed. ${summary}`];
}

async function check(
  file: string,
  options: { guardrail?: boolean; tests?: string },
  command: Command,
): Promise<void> {
  const [{ CedarEngine }, { examineSource, runTestCase, tidySource }, text] = await Promise.all([
    import('@handfast/cedar'),
    import('@handfast/decision'),
    readPolicyFile(file),
  ]);
  const testFile = options.tests ?? testsBeside(file);
  const cases = testFile === undefined ? [] : await readTestCases(testFile);
  const [engine, source] = [new CedarEngine(), tidySource(text)];
  const { errors, warnings } = await examineSource(
    engine,
    source,
    options.guardrail ? 'guardrail' : 'policy',
  );
  const onlyForbids =
    errors.length === 0 &&
    engine.outlinesOf({ id: file, sources: [source] }).every(({ effect }) => effect === 'forbid');
  const kind = options.guardrail || onlyForbids ? 'guardrail' : 'policy';

  const tests =
    errors.length > 0 ? [] : cases.map((test) => runTestCase(engine, source, kind, test));
  const passed = tests.filter((test) => test.passed).length;
  const failed = tests.length - passed;
  const valid = errors.length + failed === 0;
  await printWarnings(
    command,
    warnings.map(({ message }) => message),
  );
  await printResult(
    command,
    { valid, kind, errors, warnings, tests, passed, failed },
    describeChecked,
  );
  if (!valid) process.exitCode = 1;
}

export function addCheckCommand(policy: Command): void {
  policy
    .command('check')
    .description('validate a Cedar file and run its test cases, offline')
    .argument('<file>', 'a policy for `pair propose`, or a guardrail')
    .option(
      '--guardrail',
      'refuse any permit (a file with only forbids is tested as a guardrail anyway)',
    )
    .option(
      '--tests <file>',
      'its cases, in YAML or JSON (default: NAME.tests.yaml beside NAME.cedar)',
    )
    .addHelpText(
      'after',
      examples(
        'policy check refunds.cedar',
        'policy check no-keys.cedar --guardrail --tests cases.json',
      ),
    )
    .action(check);
}
