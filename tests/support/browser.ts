import { findAll } from '@handfast/local-servers';
import { chromium } from 'playwright-core';
import { lacks } from './programs.ts';

const executablePath =
  process.env.HANDFAST_TEST_BROWSER ||
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => findAll(name))[0];

/** For `describe.skipIf`. In CI a missing browser fails the run. */
export const lacksBrowser = () => !executablePath && lacks('chromium');

/** Headless Chromium, which resolves no name but localhost. */
export const startBrowser = () =>
  chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
