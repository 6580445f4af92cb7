import { readdirSync, readFileSync } from 'node:fs';
import { cp, rm, stat, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { testVaultLogin } from '../keys/vault-login.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { ROOT, run } from '../support/command.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { execute, lacks } from '../support/programs.ts';
import { SERVICES } from './provisioned.ts';
import { describeReleases } from './releases.ts';
import { describeServiceAccounts } from './service-accounts.ts';

let folder: string;
let callers: string[];

beforeAll(async () => {
  folder = await temporaryFolder();
  const filter = (path: string) => !path.endsWith('/secrets');
  for (const name of ['deploy', 'docker-compose.yml']) {
    await cp(`${ROOT}/${name}`, `${folder}/${name}`, { recursive: true, filter });
  }
  const servers = ['--postgres', 'postgres://postgres/handfast', '--nats', 'nats://nats'];
  await run(['provision', '--out', `${folder}/secrets`, ...servers]);

  const reachesOut = (source: string) =>
    readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.module.ts'))
      .some((file) =>
        /(Remote|Runtime)ClientModule/.test(readFileSync(`${source}/${file}`, 'utf8')),
      );
  callers = SERVICES.filter((name) => reachesOut(`${ROOT}/services/${name}/src`)).sort();
});
afterAll(() => rm(folder, { recursive: true }));

const holdersOf = (environments: Record<string, object>, secret: string) =>
  Object.keys(environments).filter((name) => secret in environments[name]);

function expectOwnSecrets(environments: Record<string, any>) {
  expect(holdersOf(environments, 'HANDFAST_MASTER_KEY')).toEqual(['identity']);
  expect(holdersOf(environments, 'HANDFAST_ADMIN_TOKEN')).toEqual(['ingress']);
  for (const name of SERVICES) {
    expect(new URL(environments[name].NATS_URL).username).toBe(`handfast_${name}`);
    expect(environments[name].HANDFAST_PUBLIC_URL).toMatch(/^http/);
  }
}

it.skipIf(lacks('docker-compose'))('Compose accepts its file, with the profile', async () => {
  await writeFile(`${folder}/settings.env`, 'HANDFAST_PUBLIC_URL=http://127.0.0.1:8080\n');
  const args = ['--profile', 'observability', 'config', '--format', 'json'];
  const { services } = JSON.parse(await execute('docker-compose', args, { cwd: folder }));
  const all: [string, any][] = Object.entries(services);
  expectOwnSecrets(Object.fromEntries(all.map(([name, it]) => [name, it.environment ?? {}])));
  for (const name of callers) {
    expect(services[name].networks).toHaveProperty('outside');
    expect(services[name].extra_hosts).toEqual(['host.docker.internal=host-gateway']);
  }
  for (const [, { volumes = [], ports = [] }] of all) {
    for (const { host_ip } of ports) expect(host_ip).toBe('127.0.0.1');
    for (const { source } of volumes.filter(({ type }: any) => type === 'bind'))
      await expect(stat(source)).resolves.toBeDefined();
  }
});

describe.skipIf(lacks('kube-apiserver', 'etcd', 'kubectl', 'helm', 'openssl'))('Kubernetes', () => {
  let cluster: ApiServer;
  const kubectl = (...args: string[]) => cluster.kubectl(...args);
  const overlayOf = (name: string) => `${folder}/deploy/k8s/overlays/${name}`;
  const dryRun = (...source: string[]) =>
    kubectl('apply', '--server-side', '--dry-run=server', '--warnings-as-errors', ...source);

  beforeAll(async () => {
    await execute(`${overlayOf('trial')}/make-certificates.sh`, [`${folder}/secrets`]);
    for (const name of ['trial', 'production']) {
      await cp(`${folder}/secrets`, `${overlayOf(name)}/secrets`, { recursive: true });
    }
    cluster = await startApiServer(folder);
    // A dry run makes no namespace, and pod security goes by the namespace's labels.
    await kubectl('apply', '--server-side', '-f', `${folder}/deploy/k8s/base/namespace.yaml`);
  });
  afterAll(() => cluster?.stop());

  describeServiceAccounts(() => cluster);

  it.each(['trial', 'production'])('accepts the %s overlay without a warning', async (name) => {
    const rendered = await kubectl('kustomize', overlayOf(name));
    await writeFile(`${folder}/${name}.yaml`, rendered);
    await dryRun('-f', `${folder}/${name}.yaml`);

    // The API server does not follow references between objects.
    const objects = parseAllDocuments(rendered).map((document) => document.toJS());
    const find = (kind: string, wanted: string) =>
      objects.find((object) => object.kind === kind && object.metadata.name === wanted);
    const environments = SERVICES.map((service) => {
      const own = `handfast-${service}`;
      const { selector, template } = find('Deployment', own).spec;
      expect(selector.matchLabels['app.kubernetes.io/component']).toBe(service);
      expect(find('PodDisruptionBudget', own).spec.selector).toEqual(selector);
      expect(find('HorizontalPodAutoscaler', own).spec.scaleTargetRef.name).toBe(own);
      const [{ args, envFrom }] = template.spec.containers;
      expect(args).toEqual(['serve', service]);
      const secrets = Object.entries<string>(find('Secret', envFrom[1].secretRef.name).data);
      const decoded = Object.fromEntries(secrets.map(([key, value]) => [key, atob(value)]));
      return [service, { ...find('ConfigMap', envFrom[0].configMapRef.name).data, ...decoded }];
    });
    expectOwnSecrets(Object.fromEntries(environments));
    const [{ values }] = find('NetworkPolicy', 'to-agents').spec.podSelector.matchExpressions;
    expect(values).toEqual(expect.arrayContaining(callers));
    expect(values).not.toContain('ingress');
    expect(JSON.stringify(find('Ingress', 'handfast') ?? {})).not.toContain('admin');
  });

  describeReleases(() => cluster);

  it.each([
    ['a misspelt field', 'readinessProbe:', 'readynessProbe:', 'readynessProbe'],
    ['a pod that may run as root', 'runAsNonRoot: true', 'runAsNonRoot: false', 'PodSecurity'],
  ])('would refuse %s', async (_, right, wrong, complaint) => {
    const rendered = await kubectl('kustomize', overlayOf('production'));
    const deployment = rendered.split('\n---\n').find((text) => /^kind: Deployment$/m.test(text));
    await writeFile(`${folder}/broken.yaml`, `${deployment?.replace(right, wrong)}`);
    await expect(dryRun('-f', `${folder}/broken.yaml`)).rejects.toThrow(complaint);
  });

  describe.skipIf(lacks('vault'))('with Vault', () => {
    testVaultLogin(() => cluster);
  });
});
