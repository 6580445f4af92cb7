/** What a sentence says, for a program to read. They are as safe to show as the sentence. */
export type ErrorFields = Record<string, string | number>;

/**
 * A failure that a user can act on. Programs match on `code` and read `fields`; `message` is a
 * sentence that is safe to show to whoever made the request; `cause` stays in the logs.
 */
export class HandfastError extends Error {
  override readonly name = 'HandfastError';
  readonly fields?: ErrorFields;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions & { fields?: ErrorFields },
  ) {
    super(message, options);
    if (options?.fields) this.fields = options.fields;
  }
}

/** `count` is what there would have been, where that is known. */
export function overLimit(
  message: string,
  fields: { limit: number; count?: number; setting?: string },
): HandfastError {
  return new HandfastError('limit_exceeded', message, { fields });
}

/** Every error code, with the HTTP status under which the admin API reports it. */
export const ERROR_STATUS = {
  invalid_request: 400,
  invalid_setting: 400,
  unauthenticated: 401,
  not_permitted: 403,
  not_found: 404,
  agent_not_found: 404,
  agreement_not_found: 404,
  api_key_not_found: 404,
  channel_not_found: 404,
  connection_not_found: 404,
  approval_not_found: 404,
  guardrail_not_found: 404,
  identity_not_found: 404,
  issuer_not_found: 404,
  legal_hold_not_found: 404,
  record_not_found: 404,
  task_not_found: 404,
  agent_exists: 409,
  connection_exists: 409,
  connection_state: 409,
  frozen: 409,
  identity_taken: 409,
  legal_hold: 409,
  ledger_forked: 409,
  transition_invalid: 409,
  task_not_cancelable: 409,
  task_not_finished: 409,
  task_not_waiting: 409,
  version_conflict: 409,
  key_taken: 409,
  log_diverged: 409,
  guardrail_changed: 409,
  approval_settled: 409,
  alias_conflict: 409,
  history_unavailable: 409,
  limit_exceeded: 413,
  card_context_mismatch: 422,
  card_digest_mismatch: 422,
  catalog_invalid: 422,
  critical_extension_unknown: 422,
  delegation_exceeds_scope: 422,
  interface_unrecognised: 422,
  publication_uri_mismatch: 422,
  card_invalid: 422,
  evidence_invalid: 422,
  invitation_invalid: 422,
  obligation_unsupported: 422,
  did_unresolved: 422,
  signature_invalid: 422,
  signature_required: 422,
  policy_invalid: 422,
  scope_invalid: 422,
  address_refused: 422,
  inbox_full: 429,
  internal: 500,
  cannot_start: 500,
  not_supported: 501,
  upstream_unreachable: 502,
  upstream_invalid: 502,
  unavailable: 503,
  not_yet_enforced: 503,
  upstream_timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is HandfastError {
  return error instanceof HandfastError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
