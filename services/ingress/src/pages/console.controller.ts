import { consoleSetupOf } from '@handfast/admin-api';
import { ownUrlsOf, SETTINGS } from '@handfast/service';
import { Controller, Get, Inject, Param, Redirect, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Open } from '../admin/role-guard.ts';
import type { Settings } from '../settings.ts';
import { Site } from './site.ts';

/** The console's own files. They hold no data, so they need no sign-in. */
@Controller()
@Open()
export class ConsoleController {
  private readonly site = new Site('console');

  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  @Get()
  @Redirect('/console/')
  home(): void {}

  @Get('console/assets/:file')
  asset(@Param('file') file: string, @Res() reply: FastifyReply): Promise<void> {
    return this.site.sendAsset(reply, file);
  }

  @Get(['console', 'console/*'])
  page(@Res() reply: FastifyReply): Promise<void> {
    return this.site.sendPage(reply, consoleSetupOf(ownUrlsOf(this.settings)));
  }
}
