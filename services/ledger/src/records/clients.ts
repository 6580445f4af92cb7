import { Bus } from '@handfast/bus';
import {
  type AuditItem,
  CLIENT_LOGS,
  type ClientMatches,
  type ClientSearch,
  findClientsIn,
  readClientsIn,
} from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Outages } from './outages.ts';

/**
 * For each of `CLIENT_LOGS`, the position before which a search goes on, or null at its end. One
 * that was down stays `skipped`, since its matches would be out of order.
 */
export const Places = z
  .array(z.int().or(z.literal('skipped')).nullable())
  .length(CLIENT_LOGS.length);
export type Places = z.infer<typeof Places>;

const NOTHING: ClientMatches = { found: [], reached: null };

/**
 * The newest `limit` of several logs' matches. One is held back while another log has not been
 * searched as far as its time, since that log may have a newer one yet.
 */
export function newestOf(logs: ClientMatches[], limit: number): { ids: string[]; places: Places } {
  const horizon =
    logs
      .map(({ reached }) => reached?.time ?? '')
      .sort()
      .at(-1) ?? '';
  const taken = new Set(
    logs
      .flatMap(({ found }) => found)
      .filter(({ time }) => time >= horizon)
      .sort((a, b) => Date.parse(b.time) - Date.parse(a.time))
      .slice(0, limit),
  );
  const places = logs.map(({ found, reached }) => {
    const left = found.find((match) => !taken.has(match));
    return left ? left.position + 1 : (reached?.position ?? null);
  });
  return { ids: [...taken].map(({ id }) => id), places };
}

/** Clients are erasable, so the ledger keeps none. It asks the services whose events do. */
@Injectable()
export class Clients {
  constructor(private readonly bus: Bus) {}

  /** One step of a search, which may find nothing and still have further to go. */
  async find(
    search: ClientSearch,
    outages: Outages,
    places?: Places,
  ): Promise<{ ids: string[]; places: Places }> {
    const logs = CLIENT_LOGS.map(async (log, at) => {
      const before = places?.[at];
      if (before === 'skipped') outages.doWithout(log);
      if (before === null || before === 'skipped') return NOTHING;
      const find = () => this.bus.call(findClientsIn(log), { ...search, before });
      return (await outages.ask(log, find)) ?? NOTHING;
    });
    const step = newestOf(await Promise.all(logs), search.limit);
    const next = CLIENT_LOGS.map((log, at) =>
      outages.isDown(log) && places?.[at] !== null ? 'skipped' : (step.places[at] ?? null),
    );
    return { ids: step.ids, places: next };
  }

  async addTo(items: AuditItem[], outages: Outages): Promise<void> {
    const reads = CLIENT_LOGS.map(async (log) => {
      const wanted = new Map(
        items
          .filter(({ kind }) => kind === 'decision' || kind === 'read')
          .filter(({ source }) => source.log === log)
          .map((item) => [item.source.position, item]),
      );
      if (wanted.size === 0) return;
      const read = () => this.bus.call(readClientsIn(log), { positions: [...wanted.keys()] });
      for (const { position, client } of (await outages.ask(log, read)) ?? [])
        Object.assign(wanted.get(position) ?? {}, { client });
    });
    await Promise.all(reads);
  }
}
