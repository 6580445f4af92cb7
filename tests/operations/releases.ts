import { expect, it, vi } from 'vitest';
import type { ApiServer } from '../support/api-server.ts';
import { CHART, PRODUCTION } from '../support/chart.ts';

/** The API server has no controllers, so no pod starts, and the tests end each hook's Job. */
export function describeReleases(cluster: () => ApiServer) {
  async function namespaced(namespace: string) {
    const { kubectl, helm } = cluster();
    await kubectl('create', 'namespace', namespace);
    const standard = ['enforce', 'warn'].map(
      (mode) => `pod-security.kubernetes.io/${mode}=restricted`,
    );
    await kubectl('label', 'namespace', namespace, ...standard);
    const inside = (...args: string[]) => kubectl(`--namespace=${namespace}`, ...args);
    return {
      kubectl: inside,
      helm: (...args: string[]) => helm(`--namespace=${namespace}`, ...args),
      list: async (kinds: string): Promise<any[]> =>
        JSON.parse(await inside('get', kinds, '--output=json')).items,
      setStatus: (object: string, status: object) =>
        inside(
          'patch',
          object,
          '--subresource=status',
          '--type=merge',
          '-p',
          JSON.stringify({ status }),
        ),
    };
  }
  const patiently = { timeout: 40_000, interval: 500 };

  it('keeps a trial’s secrets through an upgrade, and a new install', async () => {
    const { helm, list, kubectl, setStatus } = await namespaced('trial');
    const url = '--set=publicUrl=https://agents.example.com';
    const identity = async (name: string) =>
      (await list('secrets')).find(({ metadata }) => metadata.name === name).data;

    expect(await helm('install', 'gate', CHART, url)).toContain('large-client-header-buffers');
    const first = await identity('gate-handfast-identity');
    expect(Buffer.from(atob(first.HANDFAST_MASTER_KEY), 'base64')).toHaveLength(32);
    expect(await list('deployments')).toHaveLength(6);

    await helm('upgrade', 'gate', CHART, url, '--set=profile=small', '--no-hooks');
    expect(await list('deployments')).toHaveLength(1);
    expect(await identity('gate-handfast-all')).toMatchObject(first);

    // Admission holds a pod, unlike a Deployment, to the namespace's security standard.
    await kubectl('create', 'serviceaccount', 'default');
    const testing = helm('test', 'gate');
    await vi.waitFor(() => setStatus('pod/gate-handfast-test', { phase: 'Succeeded' }), patiently);
    expect(await testing).toMatch(/gate-handfast-test[^]*Succeeded/);

    await helm('uninstall', 'gate');
    await helm('install', 'gate', CHART, url);
    expect(await identity('gate-handfast-identity')).toEqual(first);
  });

  it('starts nothing in production until the migration has ended', async () => {
    const { helm, list, setStatus } = await namespaced('production');
    const installing = helm(
      'install',
      'handfast',
      CHART,
      PRODUCTION,
      '--set=publicUrl=https://agents.example.com',
    );
    await vi.waitFor(async () => expect(await list('jobs')).toHaveLength(1), patiently);
    expect(await list('deployments')).toEqual([]);

    const now = new Date().toISOString();
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    await setStatus('job/handfast-migrate', {
      startTime: now,
      completionTime: now,
      succeeded: 1,
      conditions,
    });
    await installing;

    const made = await list('deployments,hpa,pdb,statefulsets,secrets');
    const count = (wanted: string) => made.filter(({ kind }) => kind === wanted).length;
    const kinds = ['Deployment', 'HorizontalPodAutoscaler', 'PodDisruptionBudget', 'StatefulSet'];
    expect(kinds.map(count)).toEqual([6, 6, 6, 0]);
    expect(made.flatMap(({ type }) => type ?? [])).toEqual(['helm.sh/release.v1']);
  });
}
