import { Bus } from '@handfast/bus';
import { AddCheckpoint, GetCosigned, GetWitnessKey, type ReplyOf } from '@handfast/contracts';
import { MAX_NOTE_BYTES, SIZE_MEDIA_TYPE } from '@handfast/evidence';
import { Body, Controller, Get, Header, type OnModuleInit, Param, Post, Res } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { parseInput } from '../http/input.ts';

const TEXT = 'text/plain; charset=utf-8';

/** This gateway as a witness of other logs: c2sp.org/tlog-witness. */
@Controller('witness')
export class WitnessController implements OnModuleInit {
  constructor(
    private readonly bus: Bus,
    private readonly host: HttpAdapterHost,
  ) {}

  /** The protocol names no media type. Go's clients may send an empty one, which Fastify refuses. */
  onModuleInit(): void {
    this.host.httpAdapter
      .getInstance<FastifyInstance>()
      .addHook('onRequest', (request, _reply, done) => {
        if (request.headers['content-type'] === '' && request.url.startsWith('/witness/'))
          delete request.headers['content-type'];
        done();
      });
  }

  @Get('key')
  async key(): Promise<string> {
    return `${(await this.bus.call(GetWitnessKey, {})).key}\n`;
  }

  @Post('add-checkpoint')
  async add(@Body() sent: Buffer | undefined, @Res() reply: FastifyReply): Promise<void> {
    const { status, body } =
      sent && sent.length > MAX_NOTE_BYTES
        ? { status: 413, body: `The request is over the limit of ${MAX_NOTE_BYTES} bytes.\n` }
        : await this.bus.call(AddCheckpoint, { body: sent?.toString() ?? '' });
    // As bytes, or Fastify would add a charset to a type that clients compare whole.
    void reply
      .status(status)
      .type(status === 409 ? SIZE_MEDIA_TYPE : TEXT)
      .send(Buffer.from(body));
  }

  @Get(':originHash/checkpoint')
  @Header('cache-control', 'no-cache')
  async checkpoint(@Param() params: object): Promise<string> {
    return (await this.cosigned(params)).checkpoint;
  }

  @Get(':originHash/key-changes')
  @Header('cache-control', 'no-cache')
  async keyChanges(@Param() params: object): Promise<{ changes: string[] }> {
    return { changes: (await this.cosigned(params)).changes };
  }

  private cosigned(params: object): Promise<ReplyOf<typeof GetCosigned>> {
    return this.bus.call(GetCosigned, parseInput(GetCosigned.request, { ...params }));
  }
}
