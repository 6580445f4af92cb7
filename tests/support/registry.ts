import { createHash, randomUUID } from 'node:crypto';

export type Registry = ReturnType<typeof registryOf>;

export const sha256Of = (text: string | Buffer) => createHash('sha256').update(text).digest('hex');

export const skillOf = (id: string) => ({ id, name: id, description: id, tags: [id] });

/** A valid A2A 1.0 card that differs from every other. */
export const cardOf = (members: object = {}) => ({
  name: 'Orders',
  description: `Takes orders. ${randomUUID()}`,
  version: '1.0.0',
  supportedInterfaces: [
    { url: 'https://orders.example/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ],
  capabilities: {},
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [skillOf('order')],
  ...members,
});

/** A namespace of its own, so that a list can be narrowed to one test's agents. */
export const newNamespace = () => `n${randomUUID().slice(0, 8)}.example`;

export const PRINCIPAL = 'did:web:owner.example';

/** A deployment's registry, over HTTP alone. Cards are supplied, so their URLs are never fetched. */
export function registryOf(
  { publicUrl, adminUrl, token }: { publicUrl: string; adminUrl: string; token: string },
  send: (url: string, init: RequestInit) => Promise<Response> = fetch,
) {
  async function exchange(url: string, key?: string, body?: object) {
    const response = await send(url, {
      headers: { 'a2a-version': '1.0', ...(key && { authorization: `Bearer ${key}` }) },
      ...(body && {
        method: 'POST',
        body: new Blob([JSON.stringify(body)], { type: 'application/json' }),
      }),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, body: JSON.parse(text) };
  }

  /** Fails with the gateway's message. */
  async function admin(path: string, body?: object, key = token) {
    const answer = await exchange(`${adminUrl}/v1${path}`, key, body);
    if (answer.status !== 200) throw new Error(answer.body.error.message);
    return answer.body;
  }

  const ask = (path: string, key?: string, body?: object) => exchange(publicUrl + path, key, body);

  return {
    admin,
    ask,
    key: (role: string, tenant?: string) => admin('/api-keys', { role, tenant }),
    publish(card: object | string, options: object = {}, key?: string) {
      const bytes = Buffer.from(typeof card === 'string' ? card : JSON.stringify(card));
      const url = `https://orders.example/${randomUUID()}.json`;
      const request = { url, card: bytes.toString('base64'), ...options };
      return admin('/registry/publications', request, key);
    },
    list: async (query: Record<string, string>, key?: string) =>
      (await ask(`/agents?${new URLSearchParams(query).toString()}`, key)).body.items,
    move: (agent: string, status: string, details: object = {}) =>
      admin(`/registry/agents/${encodeURIComponent(agent)}/status`, { status, ...details }),
    grant: (agent: string, terms: object = {}) =>
      admin('/authority/grants', {
        agent,
        principal: PRINCIPAL,
        action_classes: ['order'],
        ...terms,
      }),
    async evaluate(agent: string, request: object = {}, key = token) {
      const asked = { agent, principal: PRINCIPAL, action: 'order', ...request };
      return (await ask('/authority/evaluate', key, asked)).body;
    },
  };
}

/** Every public route that could show something of a publication. */
export function routesTo({ agent_id: id, publication_id: record, card_digest: digest }: any) {
  const [agent, at] = [`/agents/${id}`, `?at=${new Date().toISOString()}`];
  return [
    agent,
    agent + at,
    `${agent}/status`,
    `${agent}/events`,
    `${agent}/historical-resolution${at}`,
    `/records/${encodeURIComponent(record)}`,
    `/records/${encodeURIComponent(`${id}#core`)}`,
    `/snapshots/${digest}`,
  ];
}
