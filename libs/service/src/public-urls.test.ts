import { expect, it } from 'vitest';
import { ownUrlAt, UrlSettings } from './public-urls.ts';
import { readSettings } from './settings.ts';

const settings = readSettings(UrlSettings, {
  HANDFAST_PUBLIC_URL: 'https://old.test',
  HANDFAST_MOVED_TO: 'https://New.test/',
  HANDFAST_OTHER_URLS: ' http://handfast.svc:8080/,\r\n http://[::1]:8080, ',
});

it.each([
  ['OLD.test:443', 'https://old.test'],
  ['new.test', 'https://new.test'],
  ['handfast.svc:8080', 'http://handfast.svc:8080'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['handfast.svc', undefined],
  ['new.test:80', undefined],
  ['handfast.svc:8080:80', undefined],
  ['user@new.test', undefined],
  ['other.test', undefined],
  [undefined, undefined],
])('takes the host %s for %s', (host, url) => expect(ownUrlAt(settings, host)).toBe(url));
