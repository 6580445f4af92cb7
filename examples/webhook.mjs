// A webhook with no A2A code. It answers at once, or later if the text starts with "later".
//
//   GATEWAY=http://127.0.0.1:8080 AGENT_DID=did:web:127.0.0.1%3A8080:id:shout node webhook.mjs
//   handfast agent add shout --webhook http://127.0.0.1:9001
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { verifyStatement } from 'handfast';

const { GATEWAY: gateway, AGENT_DID: agent, PORT: port = '9001' } = process.env;

async function handle(request, response) {
  const statement = await verifyStatement(request.headers, { gateway, agent });
  if (!statement.ok) return response.writeHead(401).end();

  const { text, callback } = (await json(request)).body;
  const answer = JSON.stringify({ text: text.toUpperCase() });
  const headers = { 'content-type': 'application/json' };
  if (!text.startsWith('later')) return response.writeHead(200, headers).end(answer);

  response.writeHead(202).end();
  await fetch(callback.url, {
    method: 'POST',
    headers: { ...headers, authorization: `Bearer ${callback.token}` },
    body: answer,
  });
}

createServer((request, response) => {
  handle(request, response).catch((error) => {
    console.error(error);
    response.destroy();
  });
}).listen(Number(port), '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${port}`));
