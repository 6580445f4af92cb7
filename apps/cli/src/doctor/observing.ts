import { MAX_PAGE_SIZE, type Observed, type Page, type PageRequest } from '@handfast/contracts';
import { formatTime } from '../output/text.ts';
import { examine, type Finding } from './findings.ts';

/** It says nothing if it cannot ask: other checks tell of a service that is down. */
export function examineObserving(
  list: (request: PageRequest) => Promise<Page<Observed>>,
): Promise<Finding[]> {
  return examine('gateway', async ({ warn }) => {
    const page = await list({ limit: MAX_PAGE_SIZE }).catch(() => undefined);
    for (const { agent, until, from } of page?.items ?? [])
      warn(
        `${agent} is observed until ${formatTime(until)}. It takes calls with no connection, and with no credential from ${from.join(', ')}.`,
      );
  });
}
