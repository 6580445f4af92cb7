import { chmod, chown, copyFile, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { expect, vi } from 'vitest';
import type { ApiServer } from '../support/api-server.ts';
import { HOST_ADDRESS, inspect, podman } from './podman.ts';

// Does a kubelet's part for rendered manifests. `podman kube play` 4.3 knows no StatefulSet, Job,
// Service, fsGroup or readiness probe.

const SECURITY = [
  'runAsNonRoot',
  'runAsUser',
  'runAsGroup',
  'fsGroup',
  'fsGroupChangePolicy',
  'seccompProfile',
  'allowPrivilegeEscalation',
  'readOnlyRootFilesystem',
  'capabilities',
];
const NETWORK = 'pods';

const nameOf = (object: any): string => object.metadata.name;
const podOf = (workload: any) => workload.spec.template ?? workload;
const flags = (name: string, values: unknown[]) =>
  values.map((value) => `--${name}=${String(value)}`);

export async function startPods(objects: any[], cluster?: ApiServer) {
  const all = (kind: string) => objects.filter((object) => object.kind === kind);

  function dataOf(kind: 'Secret' | 'ConfigMap', name: string): Record<string, string> {
    const found = all(kind).find((object) => nameOf(object) === name);
    if (!found) throw new Error(`A pod names the ${kind} ${name}, and there is none.`);
    const entries = Object.entries<string>(found.data);
    return kind === 'Secret'
      ? Object.fromEntries(entries.map(([key, value]) => [key, atob(value)]))
      : found.data;
  }

  function environmentOf({ envFrom = [], env = [] }: any): string[] {
    const whole = envFrom.flatMap(({ secretRef, configMapRef }: any) =>
      Object.entries(
        secretRef ? dataOf('Secret', secretRef.name) : dataOf('ConfigMap', configMapRef.name),
      ),
    );
    const single = env.map(({ name, value, valueFrom }: any) => [
      name,
      value ?? dataOf('Secret', valueFrom.secretKeyRef.name)[valueFrom.secretKeyRef.key],
    ]);
    return Object.entries(Object.fromEntries([...whole, ...single])).map((pair) => pair.join('='));
  }

  /** Root owns a volume and its files, and the pod's fsGroup is their group. */
  async function folderOf({ secret, configMap }: any, group = 0): Promise<string> {
    const folder = `${await mkdtemp(`${tmpdir()}/volume-`)}/files`;
    await mkdir(folder);
    await chown(folder, 0, group);
    await chmod(folder, secret || configMap ? 0o755 : 0o2775);
    const files = secret
      ? dataOf('Secret', secret.secretName)
      : configMap
        ? dataOf('ConfigMap', configMap.name)
        : {};
    for (const [name, text] of Object.entries(files)) {
      await writeFile(`${folder}/${name}`, text);
      await chown(`${folder}/${name}`, 0, group);
      await chmod(`${folder}/${name}`, secret?.defaultMode ?? 0o644);
    }
    return folder;
  }

  /** A pod that takes its service account's token also finds the API server by name. */
  async function accountOptions({ spec }: any): Promise<string[]> {
    if (spec.automountServiceAccountToken === false) return [];
    const account = spec.serviceAccountName;
    if (!cluster) throw new Error(`${account} takes a token, and there is no API server.`);
    expect(all('ServiceAccount').map(nameOf)).toContain(account);
    await cluster.kubectl('create', 'serviceaccount', account);
    const folder = await folderOf({});
    await writeFile(`${folder}/token`, await cluster.kubectl('create', 'token', account));
    await copyFile(cluster.caFile, `${folder}/ca.crt`);
    return [
      `--volume=${folder}:/var/run/secrets/kubernetes.io/serviceaccount:ro`,
      `--add-host=kubernetes.default.svc:${HOST_ADDRESS}`,
    ];
  }

  const portOf = ({ ports }: any, port: string | number) =>
    typeof port === 'number' ? port : ports.find(({ name }: any) => name === port).containerPort;

  /** A Service becomes a name for the pod that it selects, so it must not change the port. */
  function servicesOf({ metadata, spec }: any): any[] {
    const services = all('Service').filter((service) =>
      Object.entries(service.spec.selector).every(([key, value]) => metadata.labels[key] === value),
    );
    for (const { port, targetPort = port } of services.flatMap((service) => service.spec.ports)) {
      expect(portOf(spec.containers[0], targetPort)).toBe(port);
    }
    return services;
  }

  async function start(workload: any): Promise<void> {
    const pod = podOf(workload);
    expect(pod.spec.containers).toHaveLength(1);
    const [container] = pod.spec.containers;
    const security = { ...pod.spec.securityContext, ...container.securityContext };
    expect(SECURITY).toEqual(expect.arrayContaining(Object.keys(security)));
    const claims = workload.spec.volumeClaimTemplates?.map(({ metadata }: any) => metadata);
    const volumes = [...(pod.spec.volumes ?? []), ...(claims ?? [])];
    const mounts = (container.volumeMounts ?? []).map(
      async ({ name, mountPath, readOnly }: any) => {
        const volume = volumes.find((each) => each.name === name);
        return `${await folderOf(volume, security.fsGroup)}:${mountPath}:${readOnly ? 'ro' : 'rw'}`;
      },
    );
    const forwarded = (container.ports ?? []).filter(({ name }: any) => name !== 'monitor');

    const options = [
      security.runAsUser && `--user=${security.runAsUser}:${security.runAsGroup ?? 0}`,
      security.fsGroup && `--group-add=${security.fsGroup}`,
      security.readOnlyRootFilesystem && '--read-only',
      security.allowPrivilegeEscalation === false && '--security-opt=no-new-privileges',
      container.workingDir && `--workdir=${container.workingDir}`,
      ...(await accountOptions(pod)),
      ...flags('cap-drop', security.capabilities.drop),
      ...flags('env', environmentOf(container)),
      ...flags('volume', await Promise.all(mounts)),
      ...flags('network-alias', servicesOf(pod).map(nameOf)),
      ...flags(
        'publish',
        forwarded.map(({ containerPort: port }: any) => `127.0.0.1:${port}:${port}`),
      ),
    ].filter(Boolean);
    // Podman would otherwise give a read-only container a /tmp.
    const fixed = ['--detach', '--pull=never', '--read-only-tmpfs=false', `--network=${NETWORK}`];
    await podman(
      'run',
      ...fixed,
      `--name=${nameOf(workload)}`,
      ...options,
      container.image,
      ...container.args,
    );
    // A kubelet can tell only from a number that the user is not root.
    expect((await inspect(nameOf(workload))).Config.User).toMatch(/^[1-9]\d*:\d+$/);
  }

  /** Each must pass at both of the pod's addresses, since a cluster may have either family. */
  async function probe(workload: any): Promise<void> {
    const [container] = podOf(workload).spec.containers;
    const { IPAddress, GlobalIPv6Address } = (await inspect(nameOf(workload))).NetworkSettings
      .Networks[NETWORK];
    const { startupProbe, readinessProbe, livenessProbe } = container;
    async function pass({ exec, httpGet }: any) {
      if (exec) await podman('exec', nameOf(workload), ...exec.command);
      for (const host of httpGet ? [IPAddress, `[${GlobalIPv6Address}]`] : []) {
        const response = await fetch(
          `http://${host}:${portOf(container, httpGet.port)}${httpGet.path}`,
        );
        expect(response.status).toBe(200);
      }
    }
    await vi.waitFor(() => pass(startupProbe ?? readinessProbe), {
      timeout: 120_000,
      interval: 500,
    });
    for (const each of [readinessProbe, livenessProbe].filter(Boolean)) await pass(each);
  }

  async function keepRunning(workloads: any[]): Promise<void> {
    for (const workload of workloads) await start(workload);
    await Promise.all(workloads.map(probe));
  }

  async function runToEnd(workload: any): Promise<string> {
    await start(workload);
    expect(await podman('wait', nameOf(workload))).toBe('0');
    return podman('logs', nameOf(workload));
  }

  await podman('network', 'create', '--ipv6', NETWORK);
  // In a cluster they start at once, and are restarted until what they need is there.
  await keepRunning(all('StatefulSet'));
  for (const job of all('Job')) await runToEnd(job);
  await keepRunning(all('Deployment'));
  return { runToEnd };
}

export async function removePods(): Promise<void> {
  await podman('rm', '--all', '--force', '--time=0');
  await podman('network', 'rm', '--force', NETWORK);
}
