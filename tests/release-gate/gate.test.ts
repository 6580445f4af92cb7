import { beforeAll, expect, it } from 'vitest';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { registryOf } from '../support/registry.ts';
import { CHECKS } from './checks.ts';
import { runCheck, writeEvidence } from './gate.ts';

let gateway: SharedGateway;
beforeAll(async () => void (gateway = await sharedGateway()));

const rewriting =
  (path: RegExp, from: string | RegExp, to: string) => async (url: string, init: RequestInit) => {
    const response = await fetch(url, init);
    if (!path.test(url)) return response;
    return new Response((await response.text()).replace(from, to), { status: response.status });
  };

const ignoring = (member: string) => async (url: string, init: RequestInit) => {
  const body = init.body && JSON.parse(await (init.body as Blob).text());
  return fetch(url, { ...init, body: body && JSON.stringify({ ...body, [member]: undefined }) });
};

const misclassifying = rewriting(/history/, /"classification":"\w+"/, '"classification":"other"');
const permitting = rewriting(/evaluate/, '"deny"', '"allow"');

/** For each check, the real registry with the fault that the check is there to find. */
const FAULTS = {
  'uri-preserved': rewriting(/agents\?/, 'Orders.Example:443', 'orders.example'),
  'uri-rewritten': ignoring('claimedUri'),
  visibility: (url, init) =>
    fetch(
      url,
      /snapshots/.test(url) ? { headers: { authorization: `Bearer ${gateway.token}` } } : init,
    ),
  snapshot: rewriting(/snapshots/, '\r\n', '\n'),
  'digest-mismatch': ignoring('digest'),
  'compatibility-compatible': misclassifying,
  'compatibility-breaking': misclassifying,
  'compatibility-indeterminate': misclassifying,
  'listing-grants-nothing': permitting,
  'key-grants-no-call': rewriting(/a2a$/, 'AUTH_REQUIRED', 'COMPLETED'),
  'status-beats-card': permitting,
};

it.concurrent.each(CHECKS)('$id passes, and fails against a faulty registry', async (check) => {
  const [sound, faulty] = await Promise.all(
    [fetch, FAULTS[check.id]].map((send) => runCheck(check, registryOf(gateway, send))),
  );
  expect(sound).toMatchObject({ passed: true });
  expect(faulty).toMatchObject({ passed: false });
});

it('claims no invariant whose check failed', async () => {
  const checks = CHECKS.filter(({ id }) => /uri|snapshot/.test(id));
  const results = await Promise.all(
    checks.map((check) => runCheck(check, registryOf(gateway, FAULTS.snapshot))),
  );
  const { report, bundle } = await writeEvidence(gateway.data, results);
  expect([report.passed, report.total, bundle.invariants]).toEqual([2, 3, ['exact-source-uri']]);
});
