import type { ConsoleSetup } from '@handfast/admin-api';

export const SETUP = JSON.parse(
  document.getElementById('setup')?.textContent ?? '',
) as ConsoleSetup;
