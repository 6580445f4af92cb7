import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { CHART, PRODUCTION, renderChart } from '../support/chart.ts';
import { ROOT } from '../support/command.ts';
import { execute, lacks } from '../support/programs.ts';

const read = (path: string) => readFileSync(`${ROOT}/${path}`, 'utf8');
const render = (...values: string[]) =>
  renderChart('publicUrl=https://Agents.example.com/', ...values);
const podOf = (object: any) => object.spec.template ?? object;

function selects({ matchLabels = {}, matchExpressions = [] }: any, labels: any): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(
      ({ key, operator, values }: any) => values.includes(labels[key]) === (operator === 'In'),
    )
  );
}

describe.skipIf(lacks('helm'))('the chart', () => {
  it('is what the Kustomize files were made from', async () => {
    await expect(execute('node', [`${ROOT}/scripts/manifests.mjs`, '--check'])).resolves.toBe('');
  });

  it('has the version of the package', () => {
    const { version } = JSON.parse(read('package.json'));
    const chart = parse(readFileSync(`${CHART}/Chart.yaml`, 'utf8'));
    expect(chart).toMatchObject({ version, appVersion: version });
  });

  it.each([
    ['publicUrl=', 'Set publicUrl'],
    ['publicUrl=https://agents.example.com/a2a', '/publicUrl'],
    ['ingres.enabled=true', "'ingres' not allowed"],
    ['settings.HANDFAST_OIDC_CLIENT_SECRET=s', 'HANDFAST_OIDC_CLIENT_SECRET holds a secret'],
    ['settings.HTTPS_PROXY=http://me:pw@proxy', 'HTTPS_PROXY holds a secret'],
    [
      'services.identity.env[0].name=VAULT_TOKEN,services.identity.env[0].value=s',
      'VAULT_TOKEN holds',
    ],
    ['settings.https_proxy=me:pw@proxy:3128', 'https_proxy holds a secret'],
    ['settings.PGPASSWORD=s', 'PGPASSWORD holds a secret'],
    [
      'settings.HTTPS_PROXY=http://me:pw@proxy,defaults.env[0].name=HTTPS_PROXY,defaults.env[0].value=proxy',
      'HTTPS_PROXY holds a secret',
    ],
    ['settings.HANDFAST_DRAIN_TIMEOUT=5m', 'as the value drainSeconds'],
    ['postgres.bundled=false', 'Set secrets.generate=false'],
    ['profile=small,services.identity.envFrom[0].secretRef.name=oidc', 'has no effect'],
  ])('refuses %s', async (value, complaint) => {
    // The message would also hold the command, and so the value.
    await expect(render(value)).rejects.toMatchObject({
      stderr: expect.stringContaining(complaint),
    });
  });

  it.each([
    ['full', { ingress: '53 4222 4318', migrate: '53 4318 5432', ledger: '53 4222 4318 5432 any' }],
    ['small', { all: '53 4222 4318 5432 any', migrate: '53 4318 5432' }],
  ])('lets each pod of the %s profile out to what it needs', async (profile, expected) => {
    const { all } = await render(`profile=${profile}`);
    const pods = [...all('Deployment'), ...all('Job')].map((each) => podOf(each).metadata.labels);
    const reach = pods.map((labels) => {
      const ports = all('NetworkPolicy')
        .filter(({ spec }) => selects(spec.podSelector, labels))
        .flatMap(({ spec }) => spec.egress ?? [])
        .flatMap((rule) => rule.ports?.map(({ port }: any) => port) ?? 'any');
      const sorted = [...new Set(ports)].sort((a, b) =>
        `${a}`.localeCompare(`${b}`, 'en', { numeric: true }),
      );
      return [labels['app.kubernetes.io/component'], sorted.join(' ')];
    });
    expect(Object.fromEntries(reach)).toMatchObject(expected);

    // The namespace may hold other pods than ours.
    expect(all('NetworkPolicy').filter(({ spec }) => selects(spec.podSelector, {}))).toEqual([]);
    const [{ podSelector }] = parse(read('examples/agent-network-policy.yaml')).spec.ingress[0]
      .from;
    const admitted = pods.filter((labels) => selects(podSelector, labels));
    expect(admitted.map((labels): string => labels['app.kubernetes.io/component']).sort()).toEqual(
      profile === 'small' ? ['all'] : ['identity', 'registry', 'tasks'],
    );
  });

  it('routes the public listener alone, by whichever route fits the URL', async () => {
    const { metadata, spec } = (await render('extraHosts={ada.example.com}')).find('Ingress');
    const hosts = ['agents.example.com', 'ada.example.com'];
    expect(spec).toMatchObject({ ingressClassName: 'nginx', tls: [{ hosts }] });
    expect(spec.rules.map(({ host }: any) => host)).toEqual(hosts);
    expect(JSON.stringify(spec)).not.toContain('admin');
    expect(metadata.annotations['nginx.ingress.kubernetes.io/proxy-buffering']).toBe('off');

    const routed = await render('httpRoute.parentRefs[0].name=edge');
    expect(routed.all('Ingress')).toEqual([]);
    expect(routed.find('HTTPRoute').spec).toMatchObject({
      hostnames: ['agents.example.com'],
      rules: [{ backendRefs: [{ name: 'handfast-public', port: 8080 }] }],
    });
    expect((await render('publicUrl=http://[::1]:8080')).all('Ingress')).toEqual([]);
    const [byAddress] = (await render('publicUrl=http://192.0.2.7')).all('Ingress');
    expect(byAddress.spec).toMatchObject({ rules: [{ host: '' }] });
    expect(byAddress.spec.tls).toBeUndefined();
  });

  it('gives a token only to the services that use one, and each its own Secrets', async () => {
    const { all, find } = await render(
      PRODUCTION,
      'clusterIdentities.enabled=true,settings.HANDFAST_VAULT_ROLE=handfast',
      'secrets.names.identity=keys,services.identity.envFrom[0].secretRef.name=oidc',
      '--set-json=settings.HANDFAST_MAX_STREAMS=1000000',
    );
    const holders = all('Deployment').filter(
      (each) => podOf(each).spec.automountServiceAccountToken,
    );
    expect(holders.map(({ metadata }) => metadata.name)).toEqual([
      'handfast-identity',
      'handfast-policy',
    ]);
    const secretsOf = (each: any) =>
      podOf(each).spec.containers[0].envFrom.flatMap(({ secretRef }: any) => secretRef?.name ?? []);
    expect(holders.map(secretsOf)).toEqual([['keys', 'oidc'], ['handfast-policy']]);
    expect(all('Secret')).toEqual([]);
    expect(find('ConfigMap', 'handfast-settings').data).toMatchObject({
      HANDFAST_CLUSTER_AUDIENCE: 'handfast',
      HANDFAST_MAX_STREAMS: '1000000',
    });
  });

  it("finds Vault among identity's own variables, and takes an empty setting as unset", async () => {
    const outcomeOf = async (values: string) => {
      const { find } = await render(values);
      const { spec } = podOf(find('Deployment', 'handfast-identity'));
      const keys = Object.keys(find('Secret', 'handfast-identity').data);
      return [spec.automountServiceAccountToken, keys.find((key) => key.endsWith('MASTER_KEY'))];
    };
    const env = ['KEY', 'ROLE'].map((name) => ({ name: `HANDFAST_VAULT_${name}`, value: 'a/b' }));
    expect(await outcomeOf(`--set-json=services.identity.env=${JSON.stringify(env)}`)).toEqual([
      true,
      'HANDFAST_PREVIOUS_MASTER_KEY',
    ]);
    expect(await outcomeOf('settings.HANDFAST_VAULT_KEY=,settings.HANDFAST_VAULT_ROLE=')).toEqual([
      false,
      'HANDFAST_MASTER_KEY',
    ]);
  });

  it('keeps traffic in the cluster there, and routes both hosts after a move', async () => {
    const { find } = await render(
      'settings.HTTPS_PROXY=proxy:3128,settings.NO_PROXY=corp.example',
      'settings.HANDFAST_MOVED_TO=https://New.example.com',
    );
    const service = 'http://handfast-public.handfast.svc';
    const proxy = { HTTPS_PROXY: 'proxy:3128', NO_PROXY: 'corp.example,.svc,.cluster.local' };
    expect(find('ConfigMap', 'handfast-settings').data).toMatchObject({
      ...proxy,
      HANDFAST_OTHER_URLS: `${service}:8080,${service}.cluster.local:8080`,
    });
    const { env } = find('Pod', 'handfast-test').spec.containers[0];
    expect(Object.fromEntries(env.map(({ name, value }: any) => [name, value]))).toMatchObject(
      proxy,
    );
    expect(find('Ingress').spec.tls[0].hosts).toEqual(['new.example.com', 'agents.example.com']);
  });

  it('keeps as text a name or tag that YAML would read as something else', async () => {
    const { find } = await render(
      PRODUCTION,
      '--set-json=image.tag=20261230',
      '--set-string=secrets.names.tasks=2026,trustConfigMap=null,ingress.className=true,ingress.tlsSecret=1e3',
    );
    const { containers, volumes } = podOf(find('Deployment', 'handfast-tasks')).spec;
    const { ingressClassName, tls } = find('Ingress').spec;
    expect([
      containers[0].image,
      containers[0].envFrom[1].secretRef.name,
      volumes[0].configMap.name,
      ingressClassName,
      tls[0].secretName,
    ]).toEqual(['handfast:20261230', '2026', 'null', 'true', '1e3']);
  });

  it('lets a service add to the defaults, and turn one off', async () => {
    const { all, find } = await render(
      PRODUCTION,
      'profile=small,defaults.envFrom[0].secretRef.name=proxy',
      'services.all.envFrom[0].secretRef.name=oidc',
      'services.all.autoscaling.enabled=false,services.all.replicas=0',
    );
    const { replicas, template } = find('Deployment', 'handfast-all').spec;
    expect([replicas, all('HorizontalPodAutoscaler')]).toEqual([0, []]);
    const sources = template.spec.containers[0].envFrom.map(
      ({ secretRef, configMapRef }: any) => (secretRef ?? configMapRef).name,
    );
    expect(sources).toEqual(['handfast-all', 'handfast-settings', 'proxy', 'oidc']);
  });

  it('has the dashboard, and every alert kept to its own release', async () => {
    const { find } = await render('monitoring.enabled=true');
    const scope = 'namespace="handfast",job="handfast-monitor"';
    const expressions = ({ groups }: any): string[] =>
      groups.flatMap(({ rules }: any) => rules.map(({ expr }: any) => expr));
    const scoped = expressions(find('PrometheusRule').spec);
    expect(scoped.join().match(new RegExp(`handfast_\\w+\\b(?!\\{${scope})`))).toBeNull();
    expect(
      scoped.map((text) => text.replaceAll(`{${scope}}`, '').replaceAll(`${scope},`, '')),
    ).toEqual(expressions(parse(read('deploy/observability/alerts.yml'))));
    const { labels } = find('Service', 'handfast-monitor').metadata;
    expect(selects(find('ServiceMonitor').spec.selector, labels)).toBe(true);
    expect(find('ConfigMap', 'handfast-dashboard').data['handfast.json']).toBe(
      read('deploy/observability/dashboard.json'),
    );
  });
});
