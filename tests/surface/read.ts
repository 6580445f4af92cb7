import type { Gateway } from '../support/gateway.ts';
import { commandsOf, helpFrom } from './commands.ts';
import { adminRoutesOf, tapsOf } from './documents.ts';
import { exportsOf } from './library.ts';
import { errorCodesOf, metricsOf, settingsOf } from './names.ts';
import { otherRoutesOf } from './public-routes.ts';
import type { Surface } from './surface.ts';

/** Reads each part of the release that is built in `root`, and runs as `gateway`. Run them in order. */
export const READERS: Record<
  string,
  (root: string, gateway: Gateway) => Surface | Promise<Surface>
> = {
  'admin-routes': (_, gateway) => adminRoutesOf(gateway),
  'other-routes': (_, gateway) => otherRoutesOf(gateway),
  taps: (_, gateway) => tapsOf(gateway),
  // After the calls above, which give the metrics their series.
  metrics: (root, { adminUrl }) => metricsOf(root, adminUrl),
  commands: (root) => commandsOf(helpFrom(`${root}/bin/handfast.js`)),
  library: exportsOf,
  settings: settingsOf,
  'error-codes': errorCodesOf,
};
