/** Each reason's JSON-RPC code, and its HTTP status and gRPC name under HTTP+JSON. */
const ERRORS = {
  /** Send valid JSON. */
  PARSE_ERROR: [-32700, 400, 'INVALID_ARGUMENT'],
  /** Fix the envelope. A body over the limit gets HTTP 413. */
  INVALID_REQUEST: [-32600, 400, 'INVALID_ARGUMENT'],
  /** Check the method's name. */
  METHOD_NOT_FOUND: [-32601, 404, 'NOT_FOUND'],
  /** Fix what the message names. */
  INVALID_PARAMS: [-32602, 400, 'INVALID_ARGUMENT'],
  /** Look in the gateway's log. */
  INTERNAL_ERROR: [-32603, 500, 'INTERNAL'],
  /** Try again after `Retry-After`. */
  UNAVAILABLE: [-32603, 503, 'UNAVAILABLE'],
  // A2A gives these no code, so the HTTP status and the reason tell them apart.
  /** The caller has [no working token](#no-working-token). */
  UNAUTHENTICATED: [-32000, 401, 'UNAUTHENTICATED'],
  /** The call is [not allowed](#not-allowed). */
  PERMISSION_DENIED: [-32000, 403, 'PERMISSION_DENIED'],
  /** Check the base URL or `Host`. */
  AGENT_NOT_FOUND: [-32000, 404, 'NOT_FOUND'],
  /** Use the connection that made the task. */
  TASK_NOT_FOUND: [-32001, 404, 'NOT_FOUND'],
  /** The task is over. */
  TASK_NOT_CANCELABLE: [-32002, 400, 'FAILED_PRECONDITION'],
  /** Check the task's state. */
  UNSUPPORTED_OPERATION: [-32004, 400, 'FAILED_PRECONDITION'],
  /** Set the `Content-Type` that it names. */
  CONTENT_TYPE_NOT_SUPPORTED: [-32005, 400, 'INVALID_ARGUMENT'],
  /** Declare the extension that it names. */
  EXTENSION_SUPPORT_REQUIRED: [-32008, 400, 'FAILED_PRECONDITION'],
  /** Use A2A 1.0 or 0.3. */
  VERSION_NOT_SUPPORTED: [-32009, 400, 'FAILED_PRECONDITION'],
} as const;

export type A2aReason = keyof typeof ERRORS;

/** Under JSON-RPC these keep their HTTP status. Protocol errors travel with 200. */
const OUTSIDE_PROTOCOL: A2aReason[] = [
  'INTERNAL_ERROR',
  'UNAVAILABLE',
  'UNAUTHENTICATED',
  'PERMISSION_DENIED',
  'AGENT_NOT_FOUND',
];

/** An error in A2A's terms. Its message goes to the caller. */
export class A2aError extends Error {
  override readonly name = 'A2aError';
  /** Under JSON-RPC. */
  readonly httpStatus: number;
  readonly restStatus: number;
  readonly metadata: Record<string, string> | undefined;

  constructor(
    readonly reason: A2aReason,
    message: string,
    details: { httpStatus?: number; metadata?: Record<string, string> } = {},
  ) {
    super(message);
    this.restStatus = details.httpStatus ?? ERRORS[reason][1];
    this.httpStatus =
      details.httpStatus ?? (OUTSIDE_PROTOCOL.includes(reason) ? this.restStatus : 200);
    this.metadata = details.metadata;
  }
}

function detailsOf({ reason, metadata }: A2aError): object[] {
  const type = 'type.googleapis.com/google.rpc.ErrorInfo';
  return [{ '@type': type, reason, domain: 'a2a-protocol.org', metadata }];
}

/** The `error` member of a JSON-RPC response, and the whole body under 0.3's HTTP+JSON. */
export function encodeError(error: A2aError): object {
  return { code: ERRORS[error.reason][0], message: error.message, data: detailsOf(error) };
}

/** The body of an HTTP+JSON error. */
export function encodeRestError(error: A2aError): object {
  const { restStatus: code, reason, message } = error;
  return { error: { code, status: ERRORS[reason][2], message, details: detailsOf(error) } };
}
