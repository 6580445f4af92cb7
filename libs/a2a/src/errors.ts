const CODES = {
  PARSE_ERROR: -32700,
  INVALID_REQUEST: -32600,
  METHOD_NOT_FOUND: -32601,
  INVALID_PARAMS: -32602,
  INTERNAL_ERROR: -32603,
  // A2A gives these no code, so the HTTP status and the reason tell them apart.
  UNAUTHENTICATED: -32000,
  PERMISSION_DENIED: -32000,
  AGENT_NOT_FOUND: -32000,
  UNAVAILABLE: -32603,
  TASK_NOT_FOUND: -32001,
  TASK_NOT_CANCELABLE: -32002,
  PUSH_NOTIFICATION_NOT_SUPPORTED: -32003,
  UNSUPPORTED_OPERATION: -32004,
  CONTENT_TYPE_NOT_SUPPORTED: -32005,
  VERSION_NOT_SUPPORTED: -32009,
} as const;

export type A2aReason = keyof typeof CODES;

const HTTP_STATUS: Partial<Record<A2aReason, number>> = {
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  AGENT_NOT_FOUND: 404,
  INTERNAL_ERROR: 500,
  UNAVAILABLE: 503,
};

/** An error in A2A's terms. Its message goes to the caller. */
export class A2aError extends Error {
  override readonly name = 'A2aError';
  /** Under JSON-RPC, where a protocol error travels with 200. */
  readonly httpStatus: number;
  readonly metadata: Record<string, string> | undefined;

  constructor(
    readonly reason: A2aReason,
    message: string,
    details: { httpStatus?: number; metadata?: Record<string, string> } = {},
  ) {
    super(message);
    this.httpStatus = details.httpStatus ?? HTTP_STATUS[reason] ?? 200;
    this.metadata = details.metadata;
  }
}

/** The `error` member of a JSON-RPC response. */
export function encodeError({ reason, message, metadata }: A2aError): object {
  const info = {
    '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
    reason,
    domain: 'a2a-protocol.org',
    metadata,
  };
  return { code: CODES[reason], message, data: [info] };
}
