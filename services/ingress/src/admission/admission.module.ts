import { Halt, SETTINGS } from '@handfast/service';
import { Inject, Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { CallersModule } from '../callers/callers.module.ts';
import { shareOut } from '../http/admission.ts';
import type { Settings } from '../settings.ts';
import { refuseWhileHalted } from './halt-hook.ts';
import { Holders } from './holders.ts';

/** What every public request passes before its handler. */
@Module({ imports: [CallersModule], providers: [Holders] })
export class AdmissionModule implements OnModuleInit {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly host: HttpAdapterHost,
    private readonly holders: Holders,
    private readonly halt: Halt,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    refuseWhileHalted(fastify, this.halt);
    shareOut(fastify, this.settings, (request) => this.holders.of(request));
  }
}
