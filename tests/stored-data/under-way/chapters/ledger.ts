import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { parseKey, toBase64, verifyPart } from '@handfast/evidence';
import { send } from '../../../support/rpc.ts';
import { until } from '../../../support/until.ts';
import type { Site } from '../../site.ts';
import type { Neighbours } from '../neighbours.ts';
import { NEIGHBOURS } from '../stage.ts';
import { pair } from './pair.ts';

/** The steps of `audit archive` as far as its commit, so that all is yet to be removed. */
export async function beginArchive(site: Site, out: string) {
  const { api } = site;
  // A call is not removed while it may be repeated.
  await site.restart({ HANDFAST_REPEAT_WINDOW: 'off' });
  const { agent, bearer } = await pair(site, 'billing');
  const { id: taskId, metadata } = await send(site.target(agent, bearer), 'long ago');
  await site.recorded('TaskFinished');
  await site.restart({});

  const wanted = { before: new Date().toISOString(), inputs: true };
  const { id } = (await api('/v1/audit/archives', wanted)).export;
  const response = await fetch(`${site.adminUrl}/v1/audit/exports/${id}`, {
    headers: { authorization: `Bearer ${site.token}` },
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const file = 'archive.jsonl';
  await writeFile(`${out}/${file}`, bytes);
  const key = parseKey((await api('/v1/audit/key')).key);
  const { handover } = await verifyPart([bytes], { key });
  assert(handover);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const root = toBase64(handover.root);
  const { left } = await api(`/v1/audit/archives/${id}/commit`, { file, sha256, root });
  return { file, left, agent, bearer, taskId, decision: metadata.record_id };
}

/** Gives the one checkpoint that it cosigns before it goes down. */
export async function addWitness({ api }: Site, { witness }: Neighbours) {
  await api('/v1/witnesses', { url: `${NEIGHBOURS}/witness`, key: witness.key });
  await until('it has cosigned', async () => (await api('/v1/witnesses')).items[0].size > 0);
  witness.isDown = true;
  return witness.held;
}
