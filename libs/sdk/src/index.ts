// What `import ... from 'handfast'` gives. Nothing here starts a server or loads Nest.
export { type CardVerdict, verifyCard } from '@handfast/a2a';
export {
  type ArpAuditResult,
  type ConnectionToken,
  type ResolveDid,
  type Verdict,
  verifyArpAuditChain,
  verifyConnectionToken,
  type VerifyOptions,
} from '@handfast/arp';
export {
  type AuthorityInput,
  type AuthorityResult,
  evaluateAuthority,
  verifyRecord,
} from '@handfast/arpa';
export { type Receipt, type ReceiptVerdict, verifyReceipt } from '@handfast/evidence';
export { ExactNumber } from '@handfast/json';
export type { Answer, ArpRequest } from '@handfast/contracts/runtime';
export {
  type Statement,
  type StatementOptions,
  type StatementVerdict,
  verifyStatement,
} from './statement.ts';
export { type Handler, runWorker, type WorkContext, type WorkerOptions } from './worker.ts';
export {
  type Caller,
  CallError,
  type CallerOptions,
  type CallOptions,
  type CallResult,
  createCaller,
} from './calls.ts';
