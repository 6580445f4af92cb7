import { writeFile } from 'node:fs/promises';
import { HandfastError, messageOf } from '@handfast/errors';
import { newSecrets } from './secrets.ts';

export async function init(file: string): Promise<void> {
  const { masterKey, adminToken } = newSecrets();
  const text = `# Settings for \`handfast serve\`.

# Encrypts every private key. Back it up: the data cannot be opened without it.
HANDFAST_MASTER_KEY=${masterKey}
HANDFAST_ADMIN_TOKEN=${adminToken}

# Where callers reach the gateway. DIDs embed it, so it cannot change after the first start.
HANDFAST_PUBLIC_URL=http://127.0.0.1:8080

# The private addresses at which your agents run: loopback, private, or CIDR ranges.
HANDFAST_RUNTIME_ALLOW_LIST=private

# DATABASE_URL=postgres://USER:PASSWORD@HOST:5432/handfast
# NATS_URL=nats://HOST:4222
`;
  await writeFile(file, text, { flag: 'wx', mode: 0o600 }).catch((cause: NodeJS.ErrnoException) => {
    const problem =
      cause.code === 'EEXIST' ? 'it exists, and may hold a master key in use' : messageOf(cause);
    throw new HandfastError('invalid_request', `${file} was not written: ${problem}.`, { cause });
  });
}
