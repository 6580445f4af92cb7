export { batched, batchedLookup } from './batched.ts';
export { Batcher, type BatchLimits } from './batcher.ts';
