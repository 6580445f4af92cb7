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

/**
 * Every error code, with the HTTP status under which the admin API reports it. Each comment is the
 * code's entry in docs/reference/errors.md.
 */
export const ERROR_STATUS = {
  /** Fix what the message names. */
  invalid_request: 400,
  /** A setting is missing or unreadable. */
  invalid_setting: 400,
  /** The token is missing, wrong or revoked, or the session is over. */
  unauthenticated: 401,
  /** The role, the terms or the CSRF check do not allow it. */
  not_permitted: 403,
  /** No such route, scope, runtime, snapshot, session or inbox item. */
  not_found: 404,
  /** Check the name, DID or registry id. */
  agent_not_found: 404,
  /** See `agreement list`. */
  agreement_not_found: 404,
  /** See `api-key list`. */
  api_key_not_found: 404,
  /** See `channel list`. */
  channel_not_found: 404,
  /** See `connection list`. */
  connection_not_found: 404,
  /** See `approval list`. */
  approval_not_found: 404,
  /** See `guardrail list` and `guardrail history`. */
  guardrail_not_found: 404,
  /** See `identity list`. */
  identity_not_found: 404,
  /** See `issuer list`. */
  issuer_not_found: 404,
  /** See `audit hold list`. */
  legal_hold_not_found: 404,
  /** No record, export, grant or publication has that id. */
  record_not_found: 404,
  /** See `task list`. */
  task_not_found: 404,
  /** The name or id is taken. Choose another. */
  agent_exists: 409,
  /** It exists already. `connection token` gives its bearer. */
  connection_exists: 409,
  /** Its status does not allow this. See `connection show`. */
  connection_state: 409,
  /** A party is frozen. An admin can `unfreeze` it. */
  frozen: 409,
  /** The subject stands for another agent. Remove it there first. */
  identity_taken: 409,
  /** A hold forbids the erasure. Release it first. */
  legal_hold: 409,
  /** Signed records were lost in a restore. See `audit new-origin`. */
  ledger_forked: 409,
  /** The agent's or grant's status does not allow this. */
  transition_invalid: 409,
  /** The task is over. */
  task_not_cancelable: 409,
  /** Ask for the receipt once the task has ended. */
  task_not_finished: 409,
  /** The task or turn takes no message now. */
  task_not_waiting: 409,
  /** Another change came first. Read, and try again. */
  version_conflict: 409,
  /** This has been done already. */
  key_taken: 409,
  /** The database was restored. Start without your cursor. */
  log_diverged: 409,
  /** It has been archived. Look in the file that the message names, or begin where it says. */
  record_archived: 410,
  /** Another version is in force. Read it, and try again. */
  guardrail_changed: 409,
  /** The name is taken, or another version is in force. */
  agreement_changed: 409,
  /** The name is taken, or the issuer was set since. */
  issuer_changed: 409,
  /** The held call already has another outcome. */
  approval_settled: 409,
  /** The alias names no one agent. Use the registry id. */
  alias_conflict: 409,
  /** The registry has no status for that time. */
  history_unavailable: 409,
  /** Stay within the limit that the message names. */
  limit_exceeded: 413,
  /** The card's ARPA extension names another agent. */
  card_context_mismatch: 422,
  /** A declared digest is wrong. The message has the right one. */
  card_digest_mismatch: 422,
  /** Fix the scope catalog. Nothing of it was stored. */
  catalog_invalid: 422,
  /** The card makes critical what the registry does not act on. */
  critical_extension_unknown: 422,
  /** Narrow the grant, or use a parent that is active. */
  delegation_exceeds_scope: 422,
  /** The card must name an endpoint. */
  interface_unrecognised: 422,
  /** `claimedUri` must be the URI of the card's source. */
  publication_uri_mismatch: 422,
  /** The card is malformed, or does not verify. */
  card_invalid: 422,
  /** An export, checkpoint or record does not verify. */
  evidence_invalid: 422,
  /** Copy all of it, or ask for a new one. */
  invitation_invalid: 422,
  /** Nobody here can meet it. Correct or drop it. */
  obligation_unsupported: 422,
  /** The DID's document cannot be had. Try `probe` on its host. */
  did_unresolved: 422,
  /** The wrong key signed, or the wrong thing was signed. */
  signature_invalid: 422,
  /** The owner holds the key. Sign with `--key FILE`. */
  signature_required: 422,
  /** The Cedar is wrong or too large. Try `policy check`. */
  policy_invalid: 422,
  /** The scope or a parameter is wrong. See `scope show`. */
  scope_invalid: 422,
  /** The address is not public. Add it to the allow-list. */
  address_refused: 422,
  /** Too many requests to pair are waiting. Try later. */
  inbox_full: 429,
  /** Channels were tested ten times in the last minute. */
  too_many_tests: 429,
  /** A fault in Handfast. The gateway's log has it. */
  internal: 500,
  /** A service or command could not start. Run `doctor`. */
  cannot_start: 500,
  /** The registry does not offer that operation. */
  not_supported: 501,
  /** Another host could not be reached. Nothing was sent. */
  upstream_unreachable: 502,
  /** Another host gave a bad answer, or broke off. */
  upstream_invalid: 502,
  /** An outage or overload. Try again, then run `doctor`. */
  unavailable: 503,
  /** Recorded, but perhaps not in force. Follow the message's advice. */
  not_yet_enforced: 503,
  /** Another host did not answer in time. */
  upstream_timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export function invalidRequest(message: string): HandfastError {
  return new HandfastError('invalid_request', message);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is HandfastError {
  return error instanceof HandfastError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
