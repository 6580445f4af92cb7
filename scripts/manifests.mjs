// Writes the Kustomize files that come from the Helm chart. With --check it writes nothing, and
// fails if any is out of date.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments, stringify, visit } from 'yaml';

process.chdir(join(import.meta.dirname, '../deploy'));

const HEADER =
  '# Made from the Helm chart by `npm run manifests`. Change the chart, not this file.\n';
const VALUES = [
  'publicUrl=https://agents.example.com',
  'migrate.hook=false',
  'postgres.bundled=true',
  'nats.bundled=true',
];
/** Kustomize has no release, and a selector that is in a cluster cannot gain a label. */
const OF_HELM = [
  'app.kubernetes.io/instance',
  'app.kubernetes.io/managed-by',
  'helm.sh/chart',
  'checksum/settings',
];

function render(...templates) {
  const args = [
    'template',
    'handfast',
    'helm/handfast',
    '--namespace=handfast',
    '--kube-version=1.34.0',
    '--values=helm/handfast/values-production.yaml',
    `--set=${VALUES.join(',')}`,
    ...templates.map((name) => `--show-only=templates/${name}.yaml`),
  ];
  const text = execFileSync('helm', args, { encoding: 'utf8', stdio: 'pipe' })
    .replaceAll(/^# Source: .*\n/gm, '')
    // The overlays have a namespace to themselves, and their volumes and certificates these names.
    .replaceAll(/handfast-(postgres|nats)\b/g, '$1')
    .replaceAll(/(kind: NetworkPolicy\nmetadata:\n {2}name: )handfast-/g, '$1');
  return parseAllDocuments(text).map(withoutHelm);
}

function withoutHelm(document) {
  visit(document, {
    Pair: (_, { key }) => (OF_HELM.includes(key.value) ? visit.REMOVE : undefined),
  });
  visit(document, {
    Pair: (_, { key, value }) =>
      /labels$/i.test(key.value) && value.items.length === 0 ? visit.REMOVE : undefined,
  });
  return document;
}

const fileOf = (...templates) =>
  render(...templates)
    .map((document) => document.toString({ directives: true, lineWidth: 100 }))
    .join('');

/** A generator, so that an overlay can merge into it, and a change replaces the pods. */
function baseKustomization() {
  const [{ metadata, data }] = render('settings').map((document) => document.toJS());
  // Each overlay gives these.
  const { HANDFAST_PUBLIC_URL: _url, HANDFAST_RUNTIME_ALLOW_LIST: _list, ...settings } = data;
  const literals = Object.entries(settings).map((setting) => setting.join('='));
  return stringify({
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    resources: ['namespace.yaml', 'gateway.yaml'],
    configMapGenerator: [{ name: metadata.name, literals }],
  });
}

const files = {
  'k8s/base/kustomization.yaml': baseKustomization(),
  'k8s/base/gateway.yaml': fileOf('services', 'migrate', 'listeners', 'routes', 'network-policies'),
  'k8s/overlays/trial/servers.yaml': fileOf('trial/postgres', 'trial/nats'),
  'k8s/overlays/trial/nats.conf': readFileSync('helm/handfast/files/nats.conf', 'utf8'),
};

for (const [path, body] of Object.entries(files)) {
  const text = HEADER + body;
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`deploy/${path} differs from the chart. Run \`npm run manifests\`.`);
    process.exitCode = 1;
  }
}
