import { readFile } from 'node:fs/promises';
import type { PolicyEvent } from '@handfast/contracts';
import { HandfastError, messageOf } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { readCertificates } from '@handfast/outbound';
import { PublicUrl, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { decodeJwt } from 'jose';
import { z } from 'zod';
import { issuerDecider, streamOf } from './issuer.ts';

const MOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const NAME = 'cluster';

export const ClusterSettings = z.object({
  /** Accept this Kubernetes cluster's service accounts, with this audience. */
  HANDFAST_CLUSTER_AUDIENCE: z.string().max(255, 'at most 255 characters').optional(),
  /** Its API server. */
  HANDFAST_CLUSTER_URL: PublicUrl.default('https://kubernetes.default.svc'),
  /** That server's CA. */
  HANDFAST_CLUSTER_CA_FILE: z.string().default(`${MOUNT}/ca.crt`),
  /** The gateway's own token for it. */
  HANDFAST_CLUSTER_TOKEN_FILE: z.string().default(`${MOUNT}/token`),
});
type ClusterSettings = z.infer<typeof ClusterSettings>;

/** Whom the gateway trusts, and what it shows, when it fetches an issuer's keys. */
export interface Pass {
  ca?: string;
  bearer?: string;
}

/**
 * The Kubernetes cluster that the gateway runs in, as the issuer `cluster`. Only settings name the
 * files and the one URL that they are for, so no admin can have a file sent elsewhere.
 */
@Injectable()
export class Cluster implements OnModuleInit {
  private readonly jwksUrl: string;

  constructor(
    @Inject(SETTINGS) private readonly settings: ClusterSettings,
    private readonly log: EventLog<PolicyEvent>,
  ) {
    this.jwksUrl = `${settings.HANDFAST_CLUSTER_URL}/openid/v1/jwks`;
  }

  /** A cluster's `iss` differs from one provider to the next, and our own token has it. */
  async onModuleInit(): Promise<void> {
    const audience = this.settings.HANDFAST_CLUSTER_AUDIENCE;
    if (!audience) return;
    await this.read('HANDFAST_CLUSTER_CA_FILE', (text) => readCertificates(text, 'file'));
    const { iss: issuer } = await this.read('HANDFAST_CLUSTER_TOKEN_FILE', decodeJwt);
    const change = {
      name: NAME,
      issuer,
      audience,
      for: 'workloads',
      jwksUrl: this.jwksUrl,
    } as const;
    const command = { type: 'set', ...change } as const;
    await this.log.execute(streamOf(NAME), issuerDecider, command, { actor: 'settings' });
  }

  serves(url: string | null): boolean {
    return url === this.jwksUrl && this.settings.HANDFAST_CLUSTER_AUDIENCE !== undefined;
  }

  /** The kubelet replaces both files, so they are read each time. */
  async pass(): Promise<Pass> {
    return {
      ca: await this.read('HANDFAST_CLUSTER_CA_FILE', (text) => readCertificates(text, 'file')),
      bearer: await this.read('HANDFAST_CLUSTER_TOKEN_FILE', String),
    };
  }

  private async read<Value>(
    setting: `HANDFAST_CLUSTER_${'CA' | 'TOKEN'}_FILE`,
    parse: (text: string) => Value,
  ): Promise<Value> {
    try {
      return parse((await readFile(this.settings[setting], 'utf8')).trim());
    } catch (error) {
      throw new HandfastError('invalid_setting', `${setting} cannot be used: ${messageOf(error)}`);
    }
  }
}
