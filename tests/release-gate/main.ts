import { ROOT } from '../support/command.ts';
import { startGateway } from '../support/gateway.ts';
import { registryOf } from '../support/registry.ts';
import { CHECKS } from './checks.ts';
import { runCheck, writeEvidence } from './gate.ts';

async function deploymentOf({ HANDFAST_URL, HANDFAST_TOKEN, HANDFAST_PUBLIC_URL }: any) {
  if (!HANDFAST_URL) return startGateway();
  if (!HANDFAST_TOKEN || !HANDFAST_PUBLIC_URL) {
    console.error('With HANDFAST_URL, set HANDFAST_TOKEN and HANDFAST_PUBLIC_URL too.');
    process.exit(2);
  }
  const [adminUrl, publicUrl] = [HANDFAST_URL, HANDFAST_PUBLIC_URL].map(
    (url) => new URL(url).origin,
  );
  return { adminUrl, publicUrl, token: HANDFAST_TOKEN.trim(), async stop() {} };
}

const deployment = await deploymentOf(process.env);
const results = [];
try {
  for (const check of CHECKS) {
    const result = await runCheck(check, registryOf(deployment));
    console.log(result.passed ? 'pass' : 'FAIL', check.id, result.passed ? '' : result.observed);
    results.push(result);
  }
} finally {
  await deployment.stop();
}

const { report, bundle } = await writeEvidence(ROOT, results);
console.log(`${report.passed} of ${report.total} checks passed. See ${bundle.report}.`);
process.exitCode = report.passed === report.total ? 0 : 1;
