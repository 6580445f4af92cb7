import { randomUUID } from 'node:crypto';
import { parseExactJson } from '@handfast/a2a';
import {
  type DidcommMessage,
  type Envelope,
  ENVELOPE_WINDOW_MS,
  isInDate,
  isResponse,
  keysFor,
  readEnvelope,
  toMultibase,
} from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { CheckAccess, FindSenderConnections, ResolveDid } from '@handfast/contracts';
import type { ProofFault, Reason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { STRANGERS } from '../http/stock.ts';
import type { Identity } from '../identities/identities.ts';
import type { CredentialKind, Holder, Shown } from './credential-kind.ts';

/** ARP's codes, where it has one. Each comment is the code's entry in the reference. */
export type EnvelopeCode =
  /** It is not a signed ARP message. */
  | 'invalid_envelope'
  /** The sender is paired, but `to` does not name this agent. */
  | 'wrong_agent'
  /** The sender is not paired, or its signature is bad and it names no connection. */
  | 'unknown_peer'
  /** The sender's key did not sign it. */
  | 'invalid_signature'
  /** It is out of date. Sign it again. */
  | 'expired_envelope'
  /** It has been taken before. */
  | 'replayed_envelope'
  /** `connection_id` is not the sender's. */
  | 'unknown_connection'
  /** `connection_id` is needed. */
  | 'ambiguous_connection'
  /** The terms have run out. */
  | 'connection_expired'
  /** No request awaits this response. */
  | 'unknown_thread';

export class EnvelopeRefused extends Error {
  constructor(
    readonly code: EnvelopeCode | Reason,
    message: string,
  ) {
    super(message);
  }
}

/** An envelope that is known to be from the other party of a connection, for this agent, and in date. */
export interface Authenticated extends Shown {
  message: DidcommMessage;
  connectionId: string;
}

const unknownPeer = (): EnvelopeRefused =>
  new EnvelopeRefused('unknown_peer', 'The sender is not known here. Pair first.');

function envelopeIn(body: Buffer = Buffer.of()): Envelope {
  const envelope = readEnvelope(body.toString('latin1'), parseExactJson);
  if ('invalid' in envelope) throw new EnvelopeRefused('invalid_envelope', envelope.invalid);
  return envelope;
}

/** ARP's signed envelope. Only a party to a connection makes us fetch a DID document. */
@Injectable()
export class EnvelopeCredential implements CredentialKind {
  constructor(private readonly bus: Bus) {}

  isShownBy({ routeOptions }: FastifyRequest): boolean {
    return routeOptions.url?.endsWith('/didcomm') === true;
  }

  async holderOf(): Promise<Holder> {
    return STRANGERS.envelopes;
  }

  async read({ body }: FastifyRequest, { did: agent }: Identity): Promise<Authenticated> {
    const envelope = envelopeIn(body as Buffer | undefined);
    const { message } = envelope;
    const refuse = async (fault: ProofFault, refusal: EnvelopeRefused): Promise<never> => {
      // The gate counts it with the other failed authentications.
      await this.bus.call(CheckAccess, { callee: agent, proof: { method: 'envelope', fault } });
      throw refusal;
    };

    const { granted, held } = await this.bus.call(FindSenderConnections, {
      agent,
      sender: message.from,
    });
    const known = [...granted, ...held];
    const namedId = message.body['connection_id'];
    const named = known.find(({ connectionId }) => connectionId === namedId);
    const key = known.length > 0 && (await this.keyOf(envelope));
    // Who is paired with whom is told to nobody who does not know the connection's id already.
    if (!key && !named) return refuse('other_key', unknownPeer());
    if (!key) {
      const why = "Its signature does not verify with that key of the sender's DID document.";
      return refuse('bad_signature', new EnvelopeRefused('invalid_signature', why));
    }
    if (!message.to.includes(agent))
      return refuse(
        'other_request',
        new EnvelopeRefused('wrong_agent', 'It is for another agent.'),
      );
    if (!isInDate(message, new Date())) {
      const why = `It has expired, or has no created_time within ${ENVELOPE_WINDOW_MS / 1000} seconds of now.`;
      return refuse('stale', new EnvelopeRefused('expired_envelope', why));
    }

    if (namedId !== undefined && !named)
      throw new EnvelopeRefused('unknown_connection', 'The sender has no connection of that id.');
    const usable = granted.filter(({ isUsable }) => isUsable);
    if (!named && usable.length > 1 && !isResponse(message))
      throw new EnvelopeRefused(
        'ambiguous_connection',
        'Name the connection in body.connection_id.',
      );
    const { connectionId = '' } = named ?? known[0] ?? {};
    const signed = { key, nonce: envelope.signature, request: randomUUID() };
    const proof = { method: 'envelope', connectionId, caller: message.from, ...signed } as const;
    return { credentials: { callee: agent, proof }, message, connectionId };
  }

  /** A key that our copy of the document lacks may be a new one, so then it is fetched again. */
  private async keyOf(envelope: Envelope, fresh = false): Promise<string | undefined> {
    const { document, failure } = await this.bus.call(ResolveDid, {
      did: envelope.message.from,
      fresh,
    });
    if (failure?.retryable) throw new HandfastError('unavailable', failure.message);
    if (!document) return undefined;
    const key = keysFor(document, 'authentication').get(envelope.kid);
    if (key && envelope.isSignedBy(key)) return toMultibase(key);
    return fresh ? undefined : this.keyOf(envelope, true);
  }
}
