export { batched, batchedLookup } from './batched.ts';
export { Batcher, type BatchLimits } from './batcher.ts';
export { Pace } from './pace.ts';
export { type Holding, Shares } from './shares.ts';
