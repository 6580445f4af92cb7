import { describeIssue, Message } from '@handfast/a2a';
import {
  type Catalog,
  claimOf,
  type DidcommMessage,
  isResponse,
  messageOfRequest,
  type Scope,
} from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  type Credentials,
  GetCatalog,
  OweResponse,
  type Refusal,
  SendMessage,
  TakeResponse,
} from '@handfast/contracts';
import { describeReason, isTokenReason, type Reason } from '@handfast/decision';
import { ERROR_STATUS } from '@handfast/errors';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import { Controller, Inject, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Clients } from '../callers/clients.ts';
import { type EnvelopeCode, EnvelopeCredential, EnvelopeRefused } from '../callers/envelope.ts';
import { visitOf } from '../http/admission.ts';
import { sendFailure } from '../http/failures.ts';
import { Identities } from '../identities/identities.ts';

const ARP_CODES: Partial<Record<Reason, EnvelopeCode>> = {
  proof_replayed: 'replayed_envelope',
  token_expired: 'connection_expired',
  connection_unknown: 'unknown_connection',
};

function denialOf(refusal: Refusal): object {
  const { reason, recordId } = refusal;
  if (isTokenReason(reason))
    throw new EnvelopeRefused(ARP_CODES[reason] ?? reason, describeReason(refusal));
  return { decision: 'deny', queued: false, reason, record_id: recordId };
}

/** ARP's signed envelope. A request becomes a task like any other, under the same decision. */
@Controller()
export class DidcommController {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly identities: Identities,
    private readonly envelopes: EnvelopeCredential,
    private readonly clients: Clients,
    private readonly bus: Bus,
  ) {}

  @Post(['didcomm', 'id/:name/didcomm'])
  async post(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    try {
      const identity = await this.identities.of(request);
      const envelope = await this.envelopes.read(request, identity);
      visitOf(request).moveTo(envelope.connectionId);
      const { message } = envelope;
      const outcome = await (isResponse(message)
        ? this.response(identity.did, message)
        : this.request(message, this.clients.addTo(envelope.credentials, request)));
      // The reference ARP's two kinds of receiver give the id under different names.
      void reply
        .status(202)
        .send({ ok: true, msg_id: message.id, messageId: message.id, ...outcome });
    } catch (thrown) {
      if (thrown instanceof EnvelopeRefused)
        return sendFailure(reply, 400, {
          ok: false,
          error: { code: thrown.code, message: thrown.message },
        });
      const { code, message } = explainError(thrown, this.logger);
      const name = code === 'agent_not_found' ? 'unknown_agent' : code;
      sendFailure(reply, ERROR_STATUS[code], { ok: false, error: { code: name, message } });
    }
  }

  private async request(arp: DidcommMessage, credentials: Credentials): Promise<object> {
    const { data: message, error } = Message.safeParse(
      messageOfRequest(arp, claimOf(arp, await this.scopeNamedBy(arp))),
    );
    if (error) throw new EnvelopeRefused('invalid_envelope', `${describeIssue(error)}.`);
    const answer = await this.bus.call(SendMessage, {
      ...credentials,
      turn: { message, returnImmediately: false },
      dialect: 'rfc-0005',
      waitMs: 0,
    });
    if ('refusal' in answer) return denialOf(answer.refusal);
    const { id: taskId, status, metadata: { reason, record_id } = {} } = answer.task;
    if (status.state === 'TASK_STATE_REJECTED' && reason)
      return { decision: 'deny', queued: false, reason, record_id };
    await this.bus.call(OweResponse, { taskId });
    return { decision: 'allow', queued: true, a2a_task_id: taskId, record_id };
  }

  /** The reference ARP's senders may give a scope's id, which always has a dot, as the action. */
  private async scopeNamedBy({ body: { action } }: DidcommMessage): Promise<Scope | undefined> {
    if (typeof action !== 'string' || !action.includes('.')) return undefined;
    const { body } = await this.bus.call(GetCatalog, {});
    return (JSON.parse(body) as Catalog).scopes.find(({ id }) => id === action);
  }

  private async response(agent: string, message: DidcommMessage): Promise<object> {
    const access = { caller: agent, callee: message.from };
    const { taken } = await this.bus.call(TakeResponse, { access, message });
    if (!taken) throw new EnvelopeRefused('unknown_thread', 'No request awaits this response.');
    return { decision: 'allow', queued: false };
  }
}
