// For the commands that ask other people's hosts. They are guarded as a gateway is.
import { HandfastError } from '@handfast/errors';
import { type Guard, GuardedClient, parseAllowList } from '@handfast/outbound';

const ALLOW_LIST = 'HANDFAST_REMOTE_ALLOW_LIST';

export async function online<Result>(
  work: (client: GuardedClient, guard: Guard) => Promise<Result>,
  resolve?: Guard['resolve'],
): Promise<Result> {
  const allowList = parseAllowList(process.env[ALLOW_LIST]?.trim() || 'loopback');
  if (!allowList)
    throw new HandfastError(
      'invalid_setting',
      `${ALLOW_LIST} must list CIDR ranges, addresses, loopback or private.`,
    );
  const guard = { allowList, allowListSetting: ALLOW_LIST, resolve };
  const client = new GuardedClient(guard);
  return work(client, guard).finally(() => client.close());
}

/** With its leading dot. */
export function mirrorSuffix(): string | undefined {
  return (
    process.env['HANDFAST_MIRROR_SUFFIX']
      ?.trim()
      .toLowerCase()
      .replace(/^\.?(?=.)/, '.') || undefined
  );
}
