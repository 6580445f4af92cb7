import { ERROR_STATUS, type ErrorCode, HandfastError } from '@handfast/errors';

/** The errors for which ARPA has a code more exact than that of their HTTP status. */
export const EXACT_PROBLEMS = {
  card_digest_mismatch: 'ARPA-A2A-CARD-DIGEST-MISMATCH',
  card_context_mismatch: 'ARPA-A2A-CARD-CONTEXT-MISMATCH',
  interface_unrecognised: 'ARPA-A2A-INTERFACE-UNRECOGNISED',
  publication_uri_mismatch: 'ARPA-A2A-PUBLICATION-URI-MISMATCH',
  critical_extension_unknown: 'ARPA-EXT-CRITICAL-UNKNOWN',
  delegation_exceeds_scope: 'ARPA-DELEGATION-EXCEEDS-SCOPE',
  transition_invalid: 'ARPA-STATE-TRANSITION-INVALID',
  alias_conflict: 'ARPA-ID-CONFLICT',
  history_unavailable: 'ARPA-HISTORICAL-EVIDENCE-UNAVAILABLE',
} as const satisfies Partial<Record<ErrorCode, string>>;

export const PROBLEMS_BY_STATUS: Record<number, [code: string, title: string]> = {
  400: ['ARPA-INVALID-REQUEST', 'The request is not valid'],
  401: ['ARPA-RECORD-NOT-AUTHORIZED', 'The request needs a valid API key'],
  403: ['ARPA-RECORD-NOT-AUTHORIZED', 'The caller may not do this'],
  404: ['ARPA-IDENTIFIER-NOT-FOUND', 'The identifier is not known'],
  409: ['ARPA-CONFLICTING-STATUS', "The request conflicts with the registry's records"],
  413: ['ARPA-INVALID-REQUEST', 'The request is over a limit'],
  422: ['ARPA-SCHEMA-INVALID', 'The content is not valid'],
  429: ['ARPA-RATE-LIMITED', 'There are too many requests'],
  501: ['ARPA-OP-NOT-SUPPORTED', 'The operation is not supported'],
  503: ['ARPA-TEMPORARILY-UNAVAILABLE', 'The registry is unavailable for now'],
};

export const OTHER_PROBLEM = ['ARPA-INTERNAL-ERROR', 'The request failed'] as const;

/** An error whose message ends with ARPA's code, for those who meet it outside ARPA's routes. */
export function arpaError(code: keyof typeof EXACT_PROBLEMS, problem: string): HandfastError {
  return new HandfastError(code, `${problem} (${EXACT_PROBLEMS[code]}).`);
}

/** RFC 9457 problem details. */
export function problemOf({
  code: ours,
  message: detail,
}: HandfastError): { status: number } & Record<string, unknown> {
  const status = ERROR_STATUS[ours];
  const [general, title] = PROBLEMS_BY_STATUS[status] ?? OTHER_PROBLEM;
  const code = (EXACT_PROBLEMS as Partial<Record<ErrorCode, string>>)[ours] ?? general;
  const type = `https://arpa.example/problems/${code.toLowerCase()}`;
  return { type, title, status, code, detail, retryable: [429, 503].includes(status) };
}
