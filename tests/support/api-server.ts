import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { freePort } from '@handfast/local-servers';
import { vi } from 'vitest';
import { execute, startProgram } from './programs.ts';

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

/** A kube-apiserver on loopback, with no controllers or nodes, that keeps its files in `folder`. */
export async function startApiServer(folder: string) {
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await writeFile(`${folder}/sa.key`, privateKey.export({ type: 'sec1', format: 'pem' }));
  await writeFile(`${folder}/tokens.csv`, `${token},test,test,system:masters\n`);
  await writeFile(`${folder}/kubeconfig`, '');
  const [port, client, peer] = [await freePort(), await freePort(), await freePort()];
  const [clientUrl, peerUrl] = [client, peer].map((each) => `http://127.0.0.1:${each}`);
  const url = `https://127.0.0.1:${port}`;
  const etcd = [
    `--listen-client-urls=${clientUrl}`,
    `--advertise-client-urls=${clientUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ];
  const apiServer = [
    `--etcd-servers=${clientUrl}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--cert-dir=certificates',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-cluster-ip-range=10.0.0.0/24',
    '--service-account-key-file=sa.key',
    '--service-account-signing-key-file=sa.key',
    `--service-account-issuer=${url}`,
  ];
  const servers = [
    startProgram('etcd', etcd, { cwd: folder }),
    startProgram('kube-apiserver', apiServer, { cwd: folder }),
  ];
  const stop = () => Promise.all(servers.map((server) => server.stop()));
  const caFile = `${folder}/certificates/apiserver.crt`;
  const access = [
    `--kubeconfig=${folder}/kubeconfig`,
    `--cache-dir=${folder}/cache`,
    `--server=${url}`,
    `--certificate-authority=${caFile}`,
    `--token=${token}`,
  ];
  const kubectl = (...args: string[]) => execute('kubectl', [...access, ...args]);
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    KUBECONFIG: `${folder}/kubeconfig`,
    HELM_KUBEAPISERVER: url,
    HELM_KUBECAFILE: caFile,
    HELM_KUBETOKEN: token,
  };
  const helm = (...args: string[]) => execute('helm', args, { env });
  await vi
    .waitFor(() => kubectl('get', '--raw=/readyz'), { timeout: 90_000, interval: 500 })
    .catch(async (error) => {
      await stop();
      throw error;
    });
  return { url, caFile, kubectl, helm, stop };
}
