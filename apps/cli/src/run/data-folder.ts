import { join } from 'node:path';
import { readStateFile, writeStateFile } from '@handfast/service/state-file';

/** What `handfast up` keeps beside the servers' data. */
export interface LocalGateway {
  /** There is none once it is in Vault. */
  masterKey?: string;
  /** Until a rewrap has finished. */
  previousMasterKey?: string;
  adminToken: string;
  /** As of the last start that worked. */
  port?: number;
  adminPort?: number;
}

export const fileIn = (directory: string): string => join(directory, 'handfast.json');

export function readLocalGateway(directory: string): Promise<LocalGateway | undefined> {
  return readStateFile(fileIn(directory));
}

export function writeLocalGateway(directory: string, gateway: LocalGateway): Promise<void> {
  return writeStateFile(fileIn(directory), gateway);
}

export const loopbackUrlOf = (port: number): string => `http://127.0.0.1:${port}`;

export async function readAdminAccess(
  directory: string,
): Promise<{ url: string; token: string } | undefined> {
  const gateway = await readLocalGateway(directory);
  if (!gateway?.adminPort) return undefined;
  return { url: loopbackUrlOf(gateway.adminPort), token: gateway.adminToken };
}
