import { asyncApiDocument, openApiDocument } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { Halt } from '@handfast/service';
import { METRICS_CONTENT_TYPE, renderMetrics } from '@handfast/telemetry/sdk';
import { Controller, Get, Header, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Open } from '../admin/role-guard.ts';
import { servicesDown, vaultOutage } from './status.controller.ts';
/** For probes and scrapers. Nothing here names an agent or a call, so it needs no token. */
@Controller()
@Open()
export class OperationsController {
  constructor(
    private readonly bus: Bus,
    private readonly halt: Halt,
  ) {}

  @Get('healthz')
  alive(): object {
    return { status: 'alive' };
  }

  @Get('readyz')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const [down, halted, vault] = await Promise.all([
      servicesDown(this.bus),
      this.halt.reason(),
      vaultOutage(this.bus),
    ]);
    const isReady = down.length === 0 && this.halt.isLifted;
    void reply.status(isReady ? 200 : 503).send({
      status: isReady ? 'ready' : 'unavailable',
      down,
      halted: halted ?? undefined,
      vault: vault ?? undefined,
    });
  }

  @Get('metrics')
  @Header('content-type', METRICS_CONTENT_TYPE)
  scrape(): Promise<string> {
    return renderMetrics();
  }

  @Get('openapi.json')
  openApi(): object {
    return openApiDocument();
  }

  @Get('asyncapi.json')
  asyncApi(): object {
    return asyncApiDocument();
  }
}
