// Forwards Handfast's events to a SIEM's HTTP collector, as JSON Lines. Delivery is at least once,
//, so the SIEM should drop repeats by `id`.
//
//   NATS_URL             the read-only user, as in the tap.env that `handfast provision` writes
//   SIEM_URL             where to POST
//   SIEM_AUTHORIZATION   the value of the Authorization header, if one is needed
import { setTimeout as delay } from 'node:timers/promises';
import { AckPolicy, connect, nanos } from 'nats';

const STREAMS = ['HANDFAST_IDENTITY', 'HANDFAST_REGISTRY', 'HANDFAST_POLICY', 'HANDFAST_TASKS'];
const DURABLE = 'siem';
const RETRY_MS = 1_000;

const { NATS_URL, SIEM_URL, SIEM_AUTHORIZATION } = process.env;
if (!NATS_URL || !SIEM_URL) {
  console.error('Set NATS_URL and SIEM_URL.');
  process.exit(2);
}

const urls = NATS_URL.split(',').map((url) => new URL(url));
const [{ username, password, protocol, hostname, searchParams }] = urls;
const nats = await connect({
  servers: urls.map(({ host }) => host),
  user: decodeURIComponent(username),
  pass: decodeURIComponent(password),
  tls:
    protocol === 'tls:'
      ? { caFile: searchParams.get('ca') ?? undefined, host: hostname }
      : undefined,
  // The read-only user may listen on these inboxes and no others.
  inboxPrefix: '_INBOX.tap',
  maxReconnectAttempts: -1,
});
const manager = await nats.jetstreamManager({ checkAPI: false });

async function post(messages) {
  const response = await fetch(SIEM_URL, {
    method: 'POST',
    headers: {
      'content-type': 'application/x-ndjson',
      ...(SIEM_AUTHORIZATION && { authorization: SIEM_AUTHORIZATION }),
    },
    body: messages.map((message) => `${message.string()}\n`).join(''),
    signal: AbortSignal.timeout(10_000),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the SIEM answered ${response.status}`);
}

async function untilDone(what, work) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      console.error(`${what}: ${error.message}. Trying again.`);
      await delay(RETRY_MS);
    }
  }
}

async function forward(stream) {
  // Harmless if it exists. A stream that is made anew, as after a restore, has no consumers.
  await manager.consumers.add(stream, {
    durable_name: DURABLE,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(30_000),
  });
  const consumer = await nats.jetstream().consumers.get(stream, DURABLE);
  for (;;) {
    const messages = [];
    for await (const message of await consumer.fetch({ max_messages: 500, expires: 1_000 })) {
      messages.push(message);
    }
    if (messages.length === 0) {
      // Throws if the consumer is gone.
      await consumer.info();
      continue;
    }
    await untilDone(stream, () => {
      for (const message of messages) message.working();
      return post(messages);
    });
    for (const message of messages) message.ack();
  }
}

await Promise.all(STREAMS.map((stream) => untilDone(stream, () => forward(stream))));
