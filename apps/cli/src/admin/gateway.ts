import { HandfastError } from '@handfast/errors';
import { defaultDataDirectory } from '@handfast/local-servers';
import { readAdminAccess } from '../run/data-folder.ts';
import { shellWord } from '../usage.ts';

interface CommandSettings {
  /** The admin listener of the gateway to use. */
  HANDFAST_URL?: string;
  /** The admin token or an API key for it. Set both, or neither. */
  HANDFAST_TOKEN?: string;
  /**
   * Otherwise, the data folder of `handfast up`. The default is `handfast` in `XDG_DATA_HOME` or
   * `~/.local/share`, and `/var/lib/handfast` for root.
   */
  HANDFAST_DATA?: string;
}

/** Where the admin API is, and what to do when it does not answer as it should. */
export interface Gateway {
  url: string;
  token: string;
  advice: { unreachable: string; wrongToken: string; stranger: string };
}

function invalid(message: string): HandfastError {
  return new HandfastError('invalid_setting', message);
}

function gatewayAt(address: string, token: string): Gateway {
  const url = URL.parse(address);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalid(
      "HANDFAST_URL must be the admin listener's http or https URL, such as http://127.0.0.1:8081.",
    );
  }
  if (!/^[ -~]+$/.test(token)) {
    throw invalid('HANDFAST_TOKEN holds a character that no admin token has. Copy it again.');
  }
  return {
    url: `${url.origin}${url.pathname.replace(/\/+$/, '')}`,
    token,
    advice: {
      unreachable: 'Check HANDFAST_URL, and that the gateway is running.',
      wrongToken: "Set HANDFAST_TOKEN to that gateway's admin token.",
      stranger: 'Set HANDFAST_URL to the admin listener, which is on port 8081 by default.',
    },
  };
}

async function gatewayIn(folder: string | undefined): Promise<Gateway> {
  const directory = folder ?? defaultDataDirectory();
  const up = folder ? `handfast up --data ${shellWord(folder)}` : 'handfast up';
  const access = await readAdminAccess(directory);
  if (!access) {
    throw new HandfastError(
      'unavailable',
      `No gateway is running on the data folder ${directory}. Start one with \`${up}\`, or name another with HANDFAST_DATA, or with HANDFAST_URL and HANDFAST_TOKEN.`,
    );
  }
  const replaced = `The gateway of ${directory} has left that port. Start it with \`${up}\`.`;
  return {
    ...access,
    advice: { unreachable: `Start it with \`${up}\`.`, wrongToken: replaced, stranger: replaced },
  };
}

export async function findGateway(env: CommandSettings): Promise<Gateway> {
  const url = env.HANDFAST_URL?.trim();
  const token = env.HANDFAST_TOKEN?.trim();
  if (url && token) return gatewayAt(url, token);
  if (url || token) {
    const [set, unset] = url ? ['URL', 'TOKEN'] : ['TOKEN', 'URL'];
    throw invalid(
      `HANDFAST_${set} is set, but HANDFAST_${unset} is not. Set both, or neither to use the gateway of the data folder.`,
    );
  }
  return gatewayIn(env.HANDFAST_DATA?.trim() || undefined);
}
