import { HandfastError } from '@handfast/errors';

function codeOf(error: HandfastError): string {
  return (error.cause as NodeJS.ErrnoException | undefined)?.code ?? '';
}

/** Some servers say so with an alert. Others, such as Node's, hang up after the handshake. */
export function mayWantCertificate(url: string, error: HandfastError): boolean {
  const hasHungUp = url.startsWith('https:') && error.code === 'upstream_invalid';
  return hasHungUp || /ALERT_.*(CERTIFICATE|UNKNOWN_CA|HANDSHAKE)/.test(codeOf(error));
}

function hintFor(url: string, error: HandfastError): string | undefined {
  if (mayWantCertificate(url, error))
    return 'It may want a client certificate that it trusts: give one, with its key.';
  const isUntrusted = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(codeOf(error));
  return isUntrusted ? 'If a private CA issued its certificate, give that CA.' : undefined;
}

/** Adds what the operator can do about it, if TLS may be why a request to `url` failed. */
export function withTlsHint(url: string, error: unknown): unknown {
  if (!(error instanceof HandfastError)) return error;
  const hint = hintFor(url, error);
  return hint ? new HandfastError(error.code, `${error.message} ${hint}`) : error;
}
