import {
  CloudEvent,
  cloudEventTypeOf,
  type EventShape,
  type LogName,
  LOGS,
  shapesOf,
  tapStreamOf,
  tapSubjectOf,
} from '@handfast/contracts';
import { z } from 'zod';

function channelOf(log: LogName, kind: EventShape): object {
  const event = CloudEvent.extend({
    source: z.literal(`/handfast/${log}`),
    type: z.literal(cloudEventTypeOf(log, kind)),
    data: kind.data.optional(),
  });
  // As input, an object's schema allows more members, and a version may gain some.
  const payload = z.toJSONSchema(event, { target: 'draft-7', io: 'input', unrepresentable: 'any' });
  return {
    address: tapSubjectOf(log, kind),
    description: `Kept in the JetStream stream ${tapStreamOf(log)}.`,
    // With an `$id` of its own, a recursive schema's references resolve within it.
    messages: {
      [kind.type]: {
        payload: { $id: `urn:${cloudEventTypeOf(log, kind).replace('.', ':')}`, ...payload },
      },
    },
  };
}

/** The event taps, as AsyncAPI 3.0. */
export function asyncApiDocument(): object {
  const channels: Record<string, object> = {};
  const operations: Record<string, object> = {};
  for (const log of LOGS) {
    for (const kind of shapesOf(log)) {
      const name = `${log}.${kind.type}${kind.schemaVersion > 1 ? `.v${kind.schemaVersion}` : ''}`;
      channels[name] = channelOf(log, kind);
      operations[name] = { action: 'send', channel: { $ref: `#/channels/${name}` } };
    }
  }
  return {
    asyncapi: '3.0.0',
    info: { title: 'Handfast event taps', version: '1' },
    defaultContentType: 'application/cloudevents+json',
    channels,
    operations,
  };
}
