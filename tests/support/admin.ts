import { randomUUID } from 'node:crypto';

export interface Pairing {
  connectionId: string;
  bearer: string;
  baseUrl: string;
  /** The names of the two agents. */
  callee: string;
  caller: string;
}

export const uniqueName = (prefix: string) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** The admin API, for setting a scene faster than the command line can. */
export function adminOf(adminUrl: string, token: string) {
  async function request(path: string, body?: object) {
    const response = await fetch(adminUrl + path, {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, body: (await response.json()) as any };
  }

  /** A GET, or with a body a POST, that must succeed. */
  async function api(path: string, body?: object) {
    const response = await request(path, body);
    if (response.status !== 200) throw new Error(`${path}: ${JSON.stringify(response.body)}`);
    return response.body;
  }

  /** Lets a new agent call `callee`. */
  async function connect(callee: string, grant: object = {}): Promise<Pairing> {
    const { name: caller } = await api('/v1/agents', { name: uniqueName('caller') });
    const { invitation } = await api('/v1/connections', { agent: callee, peer: caller, ...grant });
    const { connectionId, bearer } = await api('/v1/invitations/accept', { invitation });
    const { baseUrl } = await api(`/v1/agents/${callee}`);
    return { connectionId, bearer, baseUrl, callee, caller };
  }

  /** Puts a runtime behind a new identity, and lets a new agent call it. */
  async function pair(upstream: string, grant: object = {}): Promise<Pairing> {
    const { name } = await api('/v1/agents', { name: uniqueName('agent'), upstream });
    return connect(name, grant);
  }

  /** Oldest first. */
  async function records(query: Record<string, string> = {}): Promise<any[]> {
    const all = [];
    for (let cursor = {}; ;) {
      const search = new URLSearchParams({ limit: '1000', ...query, ...cursor });
      const page = await api(`/v1/audit/records?${search.toString()}`);
      all.push(...page.items);
      if (!page.next_cursor) return all.reverse();
      cursor = { cursor: page.next_cursor };
    }
  }

  return { request, api, connect, pair, records };
}
