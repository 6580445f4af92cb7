const PROBLEMS: Record<number, [code: string, title: string]> = {
  400: ['ARPA-INVALID-REQUEST', 'The request is not valid'],
  404: ['ARPA-IDENTIFIER-NOT-FOUND', 'The identifier is not known'],
  501: ['ARPA-OP-NOT-SUPPORTED', 'The operation is not supported'],
  503: ['ARPA-TEMPORARILY-UNAVAILABLE', 'The registry is unavailable for now'],
};

/** RFC 9457 problem details, with the ARPA code that goes with an HTTP status. */
export function problemOf(status: number, detail: string): object {
  const [code, title] = PROBLEMS[status] ?? ['ARPA-INTERNAL-ERROR', 'The request failed'];
  const type = `https://arpa.example/problems/${code.toLowerCase()}`;
  return { type, title, status, code, detail, retryable: status === 503 };
}
