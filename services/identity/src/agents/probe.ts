import { randomUUID } from 'node:crypto';
import { encodeCall, type Endpoint, isObject, jsonIn, type Sign } from '@handfast/a2a';
import { HandfastError, hasCode } from '@handfast/errors';
import type { OutboundRequest, OutboundResponse, Requester } from '@handfast/outbound';
import { mayWantCertificate } from './tls-failures.ts';

const LIMITS = { timeoutMs: 3_000, maxBytes: 256 * 1024 };
const TASK_NOT_FOUND = -32001;

export interface Finding {
  sign: Sign;
  /** A sentence that says what happened. */
  detail: string;
}

function signOf({ status, body }: OutboundResponse): Sign {
  if (status === 401 || status === 403) return 'guarded';
  // A proxy, with nothing behind it.
  if (status >= 502 && status <= 504) return 'nothing';
  const json = jsonIn(body);
  if (!isObject(json)) return 'http';
  const error = isObject(json['error']) ? json['error'] : json;
  const said = JSON.stringify([error['message'], error['details']]);
  if (error['code'] === TASK_NOT_FOUND || /\btask[\w :'-]{0,60}not.?found/i.test(said))
    return 'a2a';
  return 'jsonrpc' in json ? 'rpc' : 'http';
}

const isTooLong = (error: HandfastError): boolean => hasCode(error, 'limit_exceeded');

async function findingOf(
  link: Requester,
  request: Omit<OutboundRequest, keyof typeof LIMITS>,
  isServer: (error: HandfastError) => boolean = isTooLong,
): Promise<Finding> {
  try {
    const response = await link.request({ ...request, ...LIMITS });
    return { sign: signOf(response), detail: `It answered HTTP ${response.status}.` };
  } catch (error) {
    if (!(error instanceof HandfastError)) throw error;
    return { sign: isServer(error) ? 'http' : 'nothing', detail: error.message };
  }
}

/** Whether any server is there, if only one that wants a client certificate. */
export function knock(link: Requester, url: string): Promise<Finding> {
  return findingOf(link, { url }, (error) => isTooLong(error) || mayWantCertificate(url, error));
}

/** Asks for a task that cannot exist, which every A2A agent can answer without doing any work. */
export function askForNoTask(link: Requester, endpoint: Endpoint): Promise<Finding> {
  return findingOf(link, encodeCall({ method: 'GetTask', id: randomUUID() }, endpoint));
}
