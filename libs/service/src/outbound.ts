import { GuardedClient, parseAllowList } from '@handfast/outbound';
import type { Provider } from '@nestjs/common';
import { z } from 'zod';
import { setting, SETTINGS } from './settings.ts';

export const RuntimeSettings = z.object({
  HANDFAST_RUNTIME_ALLOW_LIST: setting(
    'a list of CIDR ranges, addresses, loopback or private',
    parseAllowList,
  ).default([]),
});

/** The `GuardedClient` through which a service reaches the operator's runtimes. */
export const runtimeClient: Provider = {
  provide: GuardedClient,
  inject: [SETTINGS],
  useFactory: (settings: z.infer<typeof RuntimeSettings>) => {
    const client = new GuardedClient({
      allowList: settings.HANDFAST_RUNTIME_ALLOW_LIST,
      allowListSetting: 'HANDFAST_RUNTIME_ALLOW_LIST',
    });
    return Object.assign(client, { onApplicationShutdown: () => client.close() });
  },
};
