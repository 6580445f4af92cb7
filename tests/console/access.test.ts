import { beforeAll, describe, expect, it } from 'vitest';
import { lacksBrowser } from '../support/browser.ts';
import { useStage } from './stage.ts';

const stage = useStage({ owners: ['billing'] });

describe.skipIf(lacksBrowser())('what a person is offered', () => {
  let connectionId: string;
  beforeAll(async () => {
    const { api } = stage.gateway;
    for (const name of ['billing', 'shipping']) await api('/v1/agents', { name });
    const { invitation } = await api('/v1/connections', { agent: 'shipping', peer: 'billing' });
    ({ connectionId } = await api('/v1/invitations/accept', { invitation }));
  });

  it.each([
    { roles: ['admin'], buttons: ['Show token', 'Suspend', 'Revoke'], seesCallee: true },
    { roles: ['owner:billing'], buttons: ['Show token', 'Revoke'], seesCallee: false },
    { roles: ['owner:billing', 'auditor'], buttons: ['Show token', 'Revoke'], seesCallee: true },
    { roles: ['responder'], buttons: ['Suspend', 'Revoke'], seesCallee: true },
  ] as const)('is what the server lets $roles do', async ({ roles, buttons, seesCallee }) => {
    const tab = await stage.as(...roles);
    await tab.go(`/connections/${connectionId}`);
    const offered = await tab.offers();
    expect(offered.filter((name) => /^(Show token|Suspend|Revoke)$/.test(name))).toEqual(buttons);
    const links = await tab.links();
    expect(links).toContain('billing');
    expect(links.includes('shipping')).toBe(seesCallee);
  });
});
