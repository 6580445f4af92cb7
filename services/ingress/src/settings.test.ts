import { readSettings } from '@handfast/service';
import { describe, expect, it } from 'vitest';
import { Settings } from './settings.ts';

const originsIn = (text) =>
  readSettings(Settings.pick({ HANDFAST_CORS_ORIGINS: true }), { HANDFAST_CORS_ORIGINS: text })
    .HANDFAST_CORS_ORIGINS;

describe('HANDFAST_CORS_ORIGINS', () => {
  it.each([
    ['', []],
    [' * ', ['*']],
    [
      'HTTPS://App.example:443/, http://localhost:5173,\r\n',
      ['https://app.example', 'http://localhost:5173'],
    ],
  ])('reads %j as a browser would write it', (text, origins) => {
    expect(originsIn(text)).toEqual(origins);
  });

  it.each(['app.example', 'https://app.example/chat', 'https://*.example.com', 'null'])(
    'refuses %s',
    (text) => {
      expect(() => originsIn(text)).toThrow('HANDFAST_CORS_ORIGINS must be *, or origins such as');
    },
  );
});
