import { adminUrlOf, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';

/** The provider's redirect comes from another site, and must bring the attempt with it. */
const SAME_SITE = { session: 'strict', attempt: 'lax' } as const;

type Kind = keyof typeof SAME_SITE;

@Injectable()
export class Cookies {
  private readonly secure: boolean;
  private readonly port: string;

  constructor(@Inject(SETTINGS) settings: Settings) {
    const { protocol, port } = new URL(adminUrlOf(settings));
    [this.secure, this.port] = [protocol === 'https:', port];
  }

  read({ headers }: FastifyRequest, kind: Kind): string | undefined {
    return parseCookie(headers.cookie ?? '')[this.nameOf(kind)];
  }

  /** Without `expires`, it lasts until the browser is closed. */
  set(reply: FastifyReply, kind: Kind, value: string, expires?: Date): void {
    const flags = { httpOnly: true, secure: this.secure, sameSite: SAME_SITE[kind], path: '/' };
    reply.header('set-cookie', stringifySetCookie(this.nameOf(kind), value, { ...flags, expires }));
  }

  clear(reply: FastifyReply, kind: Kind): void {
    this.set(reply, kind, '', new Date(0));
  }

  /** Browsers do not keep ports apart, and several gateways may run on one host. */
  private nameOf(kind: Kind): string {
    return `${this.secure ? '__Host-' : ''}handfast-${kind}${this.port && `-${this.port}`}`;
  }
}
