export { commitTo, contentDigestOf, sha256 } from './digests.ts';
export { type ChainLink, hashOf, type LedgerRecord, link, RecordKind } from './record.ts';
