// oxlint-disable-next-line no-restricted-imports -- the workspaces are one package, with one version
import manifest from '../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;
