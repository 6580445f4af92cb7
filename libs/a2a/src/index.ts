export { type Call, type PushCall, type SendCall, TaskQuery } from './calls.ts';
export * from './cards/card.ts';
export * from './cards/credentials.ts';
export * from './cards/endpoints.ts';
export {
  type LegacyCard,
  withEndpointFields,
  withLegacyFields,
  withoutLegacyFields,
} from './cards/legacy-card.ts';
export * from './cards/payloads.ts';
export * from './cards/runtime-card.ts';
export * from './cards/signature.ts';
export * from './cards/tidy-card.ts';
export * from './dialects/dialect.ts';
export { encodeTask, encodeUpdate } from './dialects/encode.ts';
export * from './errors.ts';
export * from './json.ts';
export * from './model.ts';
export * from './parts.ts';
export * from './push-config.ts';
export { resultToProto } from './rest/proto.ts';
export * from './rest/requests.ts';
export * from './outcome.ts';
export * from './rpc/outbound.ts';
export * from './rpc/replies.ts';
export * from './rpc/requests.ts';
export * from './task-view.ts';
