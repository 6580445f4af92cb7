import { X509Certificate } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { execute } from '../support/programs.ts';

const [A, TXT] = [1, 16];

/** A DNS server for which every name is this machine, and which has the given TXT records. */
export async function startDns(records: Record<string, string>) {
  const socket = createSocket('udp4', (query, { port, address }) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1)
      labels.push(query.toString('ascii', at + 1, at + 1 + query[at]));
    const [type, record] = [query.readUInt16BE(at + 1), records[labels.join('.').toLowerCase()]];
    const data =
      type === A
        ? [127, 0, 0, 1]
        : type === TXT && record && [record.length, ...Buffer.from(record)];
    const header = [query[0], query[1], 0x81, 0x80, 0, 1, 0, data ? 1 : 0, 0, 0, 0, 0];
    const answer = data ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 0, 0, data.length, ...data] : [];
    socket.send(Buffer.from([...header, ...query.subarray(12, at + 5), ...answer]), port, address);
  }).bind(0, '127.0.0.1');
  await once(socket, 'listening');
  return { address: `127.0.0.1:${socket.address().port}`, stop: () => socket.close() };
}

/** Serves each named agent of a gateway over TLS. `edit` may change an answer on its way. */
export async function startTlsFront(gateway, hosts: Record<string, string>, edit) {
  const [key, cert] = [`${gateway.data}/front.key`, `${gateway.data}/front.crt`];
  const names = Object.keys(hosts).map((host) => `DNS:${host}`);
  await execute('openssl', [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=front'.split(' '),
    '-addext',
    `subjectAltName=${names.join()}`,
    '-keyout',
    key,
    '-out',
    cert,
  ]);
  const pems = { key: await readFile(key), cert: await readFile(cert) };
  const health = JSON.stringify({
    cert_fingerprint: new X509Certificate(pems.cert).fingerprint256,
  });

  async function answerOf(request) {
    const {
      method,
      url: path,
      headers: { host, authorization = '', 'content-type': type = '' },
    } = request;
    const agent = hosts[host.split(':')[0]];
    const own = { '/health': health, '/registrar': 'Choose a name.' }[path];
    if (own) return edit(agent, path, { status: 200, type: 'application/json', body: own });
    const response = await fetch(`${gateway.publicUrl}/id/${agent}${path}`, {
      method,
      headers: {
        authorization,
        'content-type': type,
        ...(method === 'POST' && { 'a2a-version': '1.0' }),
      },
      body: method === 'POST' ? await text(request) : undefined,
    });
    const { status, headers } = response;
    return edit(agent, path, {
      status,
      type: headers.get('content-type'),
      body: await response.text(),
    });
  }
  const server = createServer(pems, (request, response) => {
    void answerOf(request).then(({ status, type, body }) =>
      response.writeHead(status, { 'content-type': type }).end(body),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    cert,
    port: (server.address() as any).port,
    stop: () => server.close().closeAllConnections(),
  };
}
