import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { startGateway } from '../../support/gateway.ts';
import { send } from '../../support/rpc.ts';
import { until } from '../../support/until.ts';
import { startTiledLog } from '../../witnesses/tiled-log.ts';
import { FAR_OFF, type Site } from '../site.ts';

/** Leaves an archive of one call, and an export under a key that is then retired. */
export async function archiveAndRotate(site: Site, out: string) {
  const { api, run } = site;
  const terms = { agent: 'billing', peer: 'laptop', expiresAt: FAR_OFF };
  const { invitation } = await api('/v1/connections', terms);
  const { bearer } = await api('/v1/invitations/accept', { invitation });
  const { metadata } = await send(site.target('billing', bearer), 'long ago');
  await site.recorded('TaskFinished');
  await run('audit', 'archive', '--before', '0s', '--with-inputs', '--out', `${out}/archive.jsonl`);

  await run('audit', 'export', '--out', `${out}/retired-key.jsonl`);
  const { previous: retiredKey } = await api('/v1/audit/key/rotate', {});
  await api('/v1/keys/gateway/rotate', { overlapSeconds: 0 });
  return { archivedDecision: metadata.record_id, retiredKey };
}

/** As after a restore from before a rotation: a checkpoint whose key the gateway does not have. */
async function lostCheckpointOf({ api, data }: Pick<Site, 'api' | 'data'>) {
  const { origin } = await api('/v1/audit/key');
  const [root, signature] = [32, 68].map((size) => randomBytes(size).toString('base64'));
  const file = `${data}/lost.checkpoint`;
  await writeFile(file, `${origin}\n9999\n${root}\n\n— ${origin} ${signature}\n`);
  return { HANDFAST_KNOWN_CHECKPOINT: file };
}

const halted = ({ api }: Pick<Site, 'api'>) =>
  until('sealing has stopped', async () => (await api('/v1/audit/sealing')).halted);

/** The gateway goes on with these settings. */
export async function declareOrigin(site: Site, settings: Record<string, string>) {
  await site.restart({ ...settings, ...(await lostCheckpointOf(site)) });
  await halted(site);
  await site.recorded('SealingStopped');
  await site.api('/v1/audit/origins', {});
  await until('sealing goes on', async () => !(await site.api('/v1/audit/sealing')).halted);
}

async function watch({ api }: Site, url: string, key: string) {
  const { origin } = await api('/v1/witness/logs', { url, key });
  await until('the log is cosigned', async () =>
    (await api('/v1/witness/logs')).items.some((log) => log.origin === origin && log.size > 0),
  );
  return origin;
}

async function watchShrinkingLog(site: Site) {
  const log = await startTiledLog(['a', 'b']);
  try {
    await watch(site, log.url, log.key);
    log.entries = ['a'];
    await site.recorded('LedgerAlarmRaised');
    await site.api('/v1/witness/logs/remove', { origin: log.origin });
  } finally {
    await log.stop();
  }
}

/** Another gateway changes its key and its origin while it is watched, and cosigns this one. */
export async function witness(site: Site) {
  const { api } = site;
  await watchShrinkingLog(site);
  const other = await startGateway();
  try {
    await watch(site, other.publicUrl, (await other.api('/v1/audit/key')).key);
    await other.api('/v1/audit/key/rotate', {});
    await site.recorded('WatchedKeyChanged');
    await other.restart('SIGTERM', await lostCheckpointOf(other));
    await halted(other);
    await other.api('/v1/audit/origins', {});
    await site.recorded('WatchedOriginChanged');

    const { key: ledgerKey } = await api('/v1/audit/key');
    await other.api('/v1/witness/logs', { url: `${site.publicUrl}/ledger`, key: ledgerKey });
    const { key } = await other.api('/v1/witness/key');
    await api('/v1/witnesses', { url: other.publicUrl, key });
    await api('/v1/witnesses/remove', { witness: key });
    await api('/v1/witnesses', { url: other.publicUrl, key });
    await until('it has cosigned', async () => (await api('/v1/witnesses')).items[0].size > 0);
    return key;
  } finally {
    await other.stop();
  }
}
