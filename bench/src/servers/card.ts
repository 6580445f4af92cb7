export const CARD_PATH = '/.well-known/agent-card.json';
export const RPC_PATH = '/a2a';
export const RPC_HEADERS = { 'content-type': 'application/json', 'a2a-version': '1.0' };

/** An A2A 1.0 card, as wire JSON. */
export function echoCard(port: number): object {
  const url = `http://127.0.0.1:${port}${RPC_PATH}`;
  const description = 'Answers with the text it was sent.';
  return {
    name: 'Echo',
    description,
    version: '1.0.0',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'echo', name: 'Echo', description, tags: ['echo'] }],
  };
}

/** What the chatty agent is asked for, in a message's data part. */
export interface Script {
  chunks: number;
  /** With 0, each chunk follows as soon as the last is written. */
  everyMs: number;
  as: 'artifact' | 'status';
}

/** Milliseconds that all of one machine's processes agree on. */
export const clock = (): number => Number(process.hrtime.bigint() / 1_000n) / 1_000;
