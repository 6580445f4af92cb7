import { asyncApiDocument, openApiDocument } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { METRICS_CONTENT_TYPE, renderMetrics } from '@handfast/telemetry/sdk';
import { Controller, Get, Header, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Open } from '../admin/role-guard.ts';
import { servicesDown } from './status.controller.ts';
/** For probes and scrapers. Nothing here names an agent or a call, so it needs no token. */
@Controller()
@Open()
export class OperationsController {
  constructor(private readonly bus: Bus) {}

  @Get('healthz')
  alive(): object {
    return { status: 'alive' };
  }

  @Get('readyz')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const down = await servicesDown(this.bus);
    void reply
      .status(down.length > 0 ? 503 : 200)
      .send({ status: down.length > 0 ? 'unavailable' : 'ready', down });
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
