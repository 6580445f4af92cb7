import { isLoopback } from '@handfast/arp';
import { hasCode, messageOf } from '@handfast/errors';
import { GuardedClient, parseAllowList } from '@handfast/outbound';
import type { Reporter } from './findings.ts';

/** Within the gateway's 64 KiB, with room for what proxies add. */
const LONG_HEADER = { 'handfast-padding': 'x'.repeat(56 * 1024) };

/** Some proxies answer with an error, and some hang up. */
function takesLongToken(
  client: GuardedClient,
  request: Parameters<GuardedClient['request']>[0],
): Promise<boolean> {
  return client.request({ ...request, headers: LONG_HEADER }).then(
    ({ status }) => status === 200,
    () => false,
  );
}

/**
 * Fetches the gateway's keys as a caller would. `ownKey`, if it can be learnt, tells this gateway
 * from another one.
 */
export async function checkPublicUrl(
  url: string,
  ownKey: string | undefined,
  report: Reporter,
): Promise<void> {
  const { protocol, hostname } = new URL(url);
  if (protocol === 'http:' && !isLoopback({ hostname })) {
    report.warn(`${url} is not https, so other gateways cannot resolve its DIDs.`);
  }
  // The operator named this address, so it may be a private one.
  const allowList = parseAllowList('loopback private') ?? [];
  const client = new GuardedClient({ allowList, allowListSetting: 'doctor' });
  try {
    const request = { url: `${url}/jwks.json`, timeoutMs: 5_000, maxBytes: 2 ** 20 };
    const { status, body } = await client.request(request);
    if (status >= 500) report.warn(`${url} answers HTTP ${status}. Are the services running?`);
    else if (status !== 200 || !body.includes('"Ed25519"')) {
      report.fail(`What answers at ${url} is not Handfast's public listener (HTTP ${status}).`);
    } else if (ownKey && !body.includes(ownKey)) report.fail(`${url} leads to another gateway.`);
    else if (await takesLongToken(client, request)) {
      report.pass(`${url} leads to ${ownKey ? 'this' : 'a'} gateway.`);
    } else {
      report.warn(
        `A proxy at ${url} refuses a long Connection Token. Have it allow 64 KiB of headers.`,
      );
    }
  } catch (error) {
    if (!hasCode(error, 'upstream_unreachable')) throw error;
    report.warn(`${messageOf(error)} That is expected only while ingress is not running.`);
  } finally {
    await client.close();
  }
}
