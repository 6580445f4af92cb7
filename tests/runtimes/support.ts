import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, type onTestFinished, vi } from 'vitest';
import { type adminOf, uniqueName } from '../support/admin.ts';
import { cleanEnvironment, ROOT } from '../support/command.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, post, requestOf, stateOf, type Target } from '../support/rpc.ts';

export type Admin = ReturnType<typeof adminOf>;

/** The built library, as a user would import it. */
export const library: typeof import('../../libs/sdk/src/index.ts') = await import(
  `${ROOT}/dist/index.js`
);

export const NOW = { returnImmediately: true };

/** Adds an agent with this runtime, and lets a new agent call it. */
export async function host(admin: Admin, runtime: object, grant?: object) {
  const { name, did } = await admin.api('/v1/agents', { name: uniqueName('agent'), ...runtime });
  return { ...(await admin.connect(name, grant)), did };
}

export async function hostWorker(admin: Admin, declarations: object = {}) {
  const pairing = await host(admin, { worker: true, ...declarations });
  const { id, key } = await admin.api('/v1/api-keys', { role: 'worker', agent: pairing.callee });
  return { ...pairing, key, keyId: id };
}

export function reaches(target: Target, id: string, state: string) {
  async function check() {
    const task = await getTask(target, id);
    expect(stateOf(task)).toBe(state);
    return task;
  }
  return vi.waitFor(check, { interval: 100, timeout: 45_000 });
}

export const sendStreaming = ({ baseUrl, bearer }: Target, text: string) =>
  fetch(`${baseUrl}a2a`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${bearer}`,
      'content-type': 'application/json',
      'a2a-version': '1.0',
    },
    body: JSON.stringify(requestOf('SendStreamingMessage', { message: messageOf(text) })),
  });

export async function sendAsRfc0005(target: Target, text: string) {
  return (await post(target, requestOf('message/send', { message: messageOf(text) }), {})).result;
}

export async function postJson(url: string, token: string, body: unknown) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  return { status: response.status, body: (await response.json()) as any };
}

export const callBack = ({ body: { callback } }: any, answer: unknown) =>
  postJson(callback.url, callback.token, answer);

/** A webhook that keeps what it is sent. `answer` is told how many requests came before. */
export async function startWebhook(answer: (response: ServerResponse, earlier: number) => unknown) {
  const requests: any[] = [];
  const headers: any[] = [];
  const server = await listen((request, response) => {
    void json(request).then((body) => {
      headers.push(request.headers);
      answer(response, requests.push(body) - 1);
    });
  });
  return { ...server, requests, headers };
}

/** Runs a program from `examples/` until the test ends. */
export function runExample(
  file: string,
  env: Record<string, string>,
  finished: typeof onTestFinished,
) {
  const child = spawn(process.execPath, [`${ROOT}/examples/${file}`], {
    env: { ...cleanEnvironment(), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  finished(() => void child.kill());
  return { listening: () => once(child.stdout, 'data') };
}
