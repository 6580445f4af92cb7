import { bearerOf } from '@handfast/arp';
import { type Client, type Credentials, MAX_USER_AGENT_LENGTH } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { joined } from '../http/input.ts';
import type { Settings } from '../settings.ts';
import { sourceOf } from './source.ts';

const FINGERPRINT_LENGTH = 12;

function credentialOf({ proof }: Partial<Credentials>, authorization?: string): string | undefined {
  if (proof && 'key' in proof && proof.method !== 'workload') return `${proof.method}:${proof.key}`;
  const bearer = bearerOf(authorization);
  return bearer && `bearer:${sha256(bearer).slice(0, FINGERPRINT_LENGTH)}`;
}

/** What the record keeps of who sent a request, so that a thief can be told from the partner. */
@Injectable()
export class Clients {
  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  of({ socket, headers }: FastifyRequest, credentials: Partial<Credentials> = {}): Client {
    const client: Client = sourceOf(
      socket.remoteAddress,
      headers,
      this.settings.HANDFAST_TRUSTED_PROXIES,
    );
    client.credential = credentialOf(credentials, headers.authorization);
    client.userAgent = headers['user-agent']?.slice(0, MAX_USER_AGENT_LENGTH);
    return client;
  }

  addTo(credentials: Credentials, request: FastifyRequest): Credentials {
    const user = joined(request.headers['handfast-user']);
    // A header that is empty is a bad token, so that a caller's slip does not shed the user's rules.
    const userToken = user && (bearerOf(user) ?? user);
    return { ...credentials, userToken, client: this.of(request, credentials) };
  }
}
