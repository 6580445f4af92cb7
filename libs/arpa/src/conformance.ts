import { type ArpaRecord, envelopeOf, PROOF_TYPE } from './envelope.ts';
import { STATUS_MAX_AGE_SECONDS } from './status.ts';

const ARPA_VERSION = '0.9.0';
export const CONFORMANCE_ID = 'urn:handfast:conformance';
const MODULES = ['ARPA-Core', 'ARPA-Authority'];

const KNOWN_LIMITATIONS = [
  'Federation, TRQP, name assurance, reliance evaluation and redress are left out.',
  'Profile A is claimed, with the registry behaviour of the A2A profile. Authority is evaluated, but the deployment, assurance and acknowledgement records of Profiles B to D are not kept.',
  'An identifier that the caller may not see gets the same 404 as one that was never issued.',
  'Agents are registered by publishing a card through the admin API. POST /agents answers 501.',
  "An operator records a grant on the principal's behalf. The principal does not sign it.",
  'An aggregate limit is compared with one amount. No running total is kept.',
  'Authority is evaluated for the present only.',
  'The delegation modes that need explicit approval or a governance profile are not offered.',
  'Event sequence numbers have no gaps only for a caller who sees everything.',
];

export function registryMetadataOf(url: string): object {
  return {
    registry_id: url,
    name: `Handfast at ${new URL(url).host}`,
    arpa_version: ARPA_VERSION,
    supported_modules: MODULES,
    supported_profiles: ['A'],
    authoritative_base_uri: url,
    conformance_declaration_uri: `${url}/records/${CONFORMANCE_ID}`,
    status_max_age_seconds: STATUS_MAX_AGE_SECONDS,
  };
}

export function conformanceDeclarationOf(
  issuer: string,
  version: string,
  time: string,
): ArpaRecord {
  return {
    ...envelopeOf(['conformance-declaration', CONFORMANCE_ID], { issuer, subject: issuer, time }),
    implementation_name: 'Handfast',
    implementation_version: version,
    arpa_version: ARPA_VERSION,
    modules: MODULES,
    profile: 'A',
    identifier_schemes: ['agentreg'],
    proof_suites: [PROOF_TYPE],
    query_transports: ['https'],
    event_transports: ['https-polling'],
    known_limitations: KNOWN_LIMITATIONS,
  };
}
