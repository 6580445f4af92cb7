import { type AllowList, LinkingClient, parseAllowList } from '@handfast/outbound';
import { Module, type Provider } from '@nestjs/common';
import { z } from 'zod';
import { setting, SETTINGS } from './settings.ts';

const AllowListSetting = setting(
  'a list of CIDR ranges, addresses, loopback or private',
  parseAllowList,
).default([]);

export const RuntimeSettings = z.object({
  /** The private addresses at which runtimes and issuers may be. */
  HANDFAST_RUNTIME_ALLOW_LIST: AllowListSetting,
});
export const RemoteSettings = z.object({
  /**
   * The private addresses allowed in URLs that others supply, such as peers' and push receivers'.
   */
  HANDFAST_REMOTE_ALLOW_LIST: AllowListSetting,
});

/** Reaches the operator's own runtimes. */
export class RuntimeClient extends LinkingClient {}

/** Reaches URLs that others supply: peers, their DID documents and cards, and push receivers. */
export class RemoteClient extends LinkingClient {}

function providerOf(Client: typeof LinkingClient, allowListSetting: string): Provider {
  return {
    provide: Client,
    inject: [SETTINGS],
    useFactory: (settings: Record<string, AllowList>) => {
      const client = new Client({ allowList: settings[allowListSetting] ?? [], allowListSetting });
      return Object.assign(client, { onApplicationShutdown: () => client.close() });
    },
  };
}

@Module({
  providers: [providerOf(RuntimeClient, 'HANDFAST_RUNTIME_ALLOW_LIST')],
  exports: [RuntimeClient],
})
export class RuntimeClientModule {}

@Module({
  providers: [providerOf(RemoteClient, 'HANDFAST_REMOTE_ALLOW_LIST')],
  exports: [RemoteClient],
})
export class RemoteClientModule {}
