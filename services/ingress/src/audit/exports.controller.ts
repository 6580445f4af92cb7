import { Readable } from 'node:stream';
import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  CloseExport,
  ConfirmExport,
  GetSnapshot,
  OpenExport,
  ReadExhibit,
  ReadExport,
  ReadInputs,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { type ExhibitId, type ExportHeader, writeExport } from '@handfast/evidence';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import { Controller, Inject, Res, StreamableFile } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';
import { deferErasures, type Deferral } from './deferral.ts';

/** Joins the ledger's records with what policy and the registry hold for them. */
@Controller()
export class ExportsController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  @Serves(ROUTES.closeExport)
  async close(
    @Input() { connection, from, until, actor }: InputOf<typeof ROUTES.closeExport>,
  ): Promise<OutputOf<typeof ROUTES.closeExport>> {
    if (from && until && from >= until) throw invalidRequest('The range ends before it starts.');
    await this.find.assertKnown(connection);
    const scope = { connectionId: connection ?? null, from: from ?? null, until: until ?? null };
    const deferral = await deferErasures(this.bus, actor);
    return this.bus.call(CloseExport, { scope, actor }).finally(() => deferral.leave());
  }

  @Serves(ROUTES.readExport)
  async read(
    @Input() input: InputOf<typeof ROUTES.readExport>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    const header = await this.bus.call(OpenExport, input);
    const text = Readable.from(this.textOf(input, header), { objectMode: false });
    // A reader that leaves must not leave the deferral running.
    reply.raw.on('close', () => text.destroy());
    return new StreamableFile(text, { type: ROUTES.readExport.mediaType });
  }

  private async *textOf(
    { id, actor }: InputOf<typeof ROUTES.readExport>,
    header: ExportHeader,
  ): AsyncGenerator<string> {
    let deferral: Deferral | undefined;
    try {
      deferral = await deferErasures(this.bus, actor);
      const anyErased = yield* writeExport({
        header,
        recordsAfter: (after) => this.bus.call(ReadExport, { id, after }),
        inputsAt: (positions) => this.bus.call(ReadInputs, { positions }),
        textOf: (exhibit) => this.exhibitOf(exhibit),
      });
      if (anyErased) await this.bus.call(ConfirmExport, { id });
    } catch (error) {
      // The status has gone out, so the failure is the last line.
      const { code, message } = explainError(error, this.logger);
      yield `${JSON.stringify({ error: { code, message } })}\n`;
    } finally {
      await deferral?.end();
    }
  }

  private async exhibitOf({ exhibit, digest }: ExhibitId): Promise<string> {
    if (exhibit !== 'card') return (await this.bus.call(ReadExhibit, { exhibit, digest })).text;
    const { base64 } = await this.bus.call(GetSnapshot, { digest });
    return Buffer.from(base64, 'base64').toString();
  }
}
