import { type Task, withReplyInBoth } from '@handfast/a2a';
import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { DIDCOMM_PROTOCOL } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { AddPeer, GetTask, ListPeers, SendMessage } from '@handfast/contracts';
import { describeReason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { currentUrlOf, SETTINGS } from '@handfast/service';
import { Controller, Inject, Req, UseFilters } from '@nestjs/common';
import { PassedHeaders } from '../a2a/passed-headers.ts';
import { peerBaseUrlOf } from '../a2a/peer-cards.ts';
import { refusalTaskOf } from '../a2a/refusals.ts';
import { type AdmittedRequest, Input, Serves } from '../admin/routing.ts';
import { AgentKeyCredential } from '../callers/agent-key.ts';
import { Clients } from '../callers/clients.ts';
import { References } from '../identities/references.ts';
import type { Settings } from '../settings.ts';
import { RefusedCalls } from './refused-calls.ts';

/** Well within what the command line waits for an answer. */
const MAX_WAIT_MS = 30_000;

@Controller()
export class PeersController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly keys: AgentKeyCredential,
    private readonly clients: Clients,
    private readonly passed: PassedHeaders,
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.addPeer)
  async add(
    @Input() input: InputOf<typeof ROUTES.addPeer>,
  ): Promise<OutputOf<typeof ROUTES.addPeer>> {
    const { did, name } = await this.find.hosted(input.agent);
    const connection = await this.bus.call(AddPeer, { ...input, agent: did });
    const baseUrl = peerBaseUrlOf(currentUrlOf(this.settings), name, connection.subject);
    return { ...connection, baseUrl };
  }

  @Serves(ROUTES.listPeers)
  async list(
    @Input() input: InputOf<typeof ROUTES.listPeers>,
  ): Promise<OutputOf<typeof ROUTES.listPeers>> {
    const { did, name } = await this.find.hosted(input.agent);
    const page = await this.bus.call(ListPeers, { ...input, agent: did });
    const url = currentUrlOf(this.settings);
    const items = page.items.map((one) => ({
      ...one,
      baseUrl: peerBaseUrlOf(url, name, one.peer),
    }));
    return { ...page, items };
  }

  @Serves(ROUTES.sendCall)
  @UseFilters(RefusedCalls)
  async send(
    @Input() { from, to, message, transport, returnImmediately }: InputOf<typeof ROUTES.sendCall>,
    @Req() request: AdmittedRequest,
  ): Promise<Task> {
    const { did } = await this.find.hosted(from);
    const { credentials, peer } = await this.keys.open(request, request.principal, did, to);
    const headers = await this.passed.of(request.headers, credentials.callee, peer?.forwardHeaders);
    const extensions = transport === 'didcomm' ? [DIDCOMM_PROTOCOL] : [];
    const answer = await this.bus.call(SendMessage, {
      ...this.clients.addTo(credentials, request),
      turn: { message, extensions, headers, returnImmediately },
      dialect: '1.0',
      waitMs: returnImmediately ? 0 : Math.min(MAX_WAIT_MS, this.settings.HANDFAST_REQUEST_WINDOW),
    });
    return 'task' in answer ? withReplyInBoth(answer.task) : refusalTaskOf(answer.refusal, message);
  }

  @Serves(ROUTES.showCall)
  @UseFilters(RefusedCalls)
  async show(
    @Input() { from, to, taskId }: InputOf<typeof ROUTES.showCall>,
    @Req() request: AdmittedRequest,
  ): Promise<Task> {
    const { did } = await this.find.hosted(from);
    const { credentials } = await this.keys.open(request, request.principal, did, to);
    const answer = await this.bus.call(GetTask, {
      ...this.clients.addTo(credentials, request),
      taskId,
    });
    if ('refusal' in answer)
      throw new HandfastError('not_permitted', describeReason(answer.refusal));
    return withReplyInBoth(answer.task);
  }
}
