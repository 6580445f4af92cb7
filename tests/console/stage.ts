import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { CLIENT, startProvider } from '../access/provider.ts';
import { lacksBrowser, startBrowser } from '../support/browser.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { startVisit, type Visit } from './visit.ts';

type Role = 'admin' | 'auditor' | 'responder' | 'approver' | `owner:${string}`;

interface Options {
  /** The owners that are held together with another role. */
  owners?: string[];
  env?: Record<string, string>;
}

const groupOf = (role: string) => role.replace(':', '-');

/** One gateway and one browser for a file, with a tab for each set of roles that it asks for. */
export function useStage({ owners = [], env }: Options = {}) {
  const tabs = new Map<string, Visit>();
  let provider: Awaited<ReturnType<typeof startProvider>>;
  let browser: Browser;

  /** A link gives one role. Several come only from a person's groups. */
  async function signIn({ page: { request } }: Visit, ...roles: Role[]) {
    const { adminUrl, api } = stage.gateway;
    if (roles.length > 1) {
      const login = await request.get(`${adminUrl}/auth/login`);
      const account = roles.map(groupOf).join('+');
      await request.get(login.url(), { params: { account } });
    } else {
      const [role, owner] = roles[0].split(':');
      const { url } = await api('/v1/sign-in-links', { role, owner });
      await request.post(`${adminUrl}/auth/link`, { data: { code: url.split('#code=')[1] } });
    }
  }

  const stage = {
    gateway: undefined as unknown as Gateway,
    signIn,
    async as(...roles: Role[]): Promise<Visit> {
      const kept = tabs.get(roles.join());
      if (kept) return kept;
      const tab = await startVisit(browser, [stage.gateway.adminUrl, stage.gateway.publicUrl]);
      await signIn(tab, ...roles);
      tabs.set(roles.join(), tab);
      return tab;
    },
  };

  beforeAll(async () => {
    if (lacksBrowser()) return;
    provider = await startProvider();
    const roles = ['admin', 'auditor', 'responder', 'approver', ...owners.map((o) => `owner:${o}`)];
    const oidc = {
      HANDFAST_OIDC_ISSUER: provider.url,
      HANDFAST_OIDC_CLIENT_ID: CLIENT.client_id,
      HANDFAST_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      HANDFAST_OIDC_SCOPES: 'profile',
      HANDFAST_OIDC_ROLES: roles.map((role) => `${groupOf(role)}=${role}`).join(),
    };
    [stage.gateway, browser] = await Promise.all([
      startGateway({ env: { ...oidc, ...env } }),
      startBrowser(),
    ]);
    await provider.register(`${stage.gateway.adminUrl}/auth/callback`);
  });
  afterEach(() => tabs.forEach((tab) => tab.assertNoFaults()));
  afterAll(async () => {
    await browser?.close();
    await Promise.all([stage.gateway?.stop(), provider?.stop()]);
  });

  return stage;
}
