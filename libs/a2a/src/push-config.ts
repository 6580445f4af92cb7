import { z } from 'zod';
import { membersOf } from './dialects/decode.ts';
import type { Dialect } from './dialects/dialect.ts';
import { isObject } from './json.ts';
import { Id } from './model.ts';

const HeaderValue = z
  .string()
  .trim()
  .max(8_192)
  .regex(/^[\x20-\x7e]*$/, 'expected printable ASCII, which a header can carry');

/** Where a task's updates are to be posted. */
export const PushConfig = z.object({
  id: Id.optional(),
  url: z.string().trim().max(2_048),
  token: HeaderValue.optional(),
  authentication: z
    .object({
      scheme: z
        .string()
        .trim()
        .regex(/^[\w.+-]{1,64}$/, 'expected an HTTP scheme, such as Bearer'),
      credentials: HeaderValue.optional(),
    })
    .optional(),
});
export type PushConfig = z.infer<typeof PushConfig>;

export const TaskPushConfig = PushConfig.extend({ id: Id, taskId: Id });
export type TaskPushConfig = z.infer<typeof TaskPushConfig>;

/** Brings a config of any dialect into the 1.0 shape. Of 0.3's list of schemes, the first counts. */
export function pushConfigFrom(json: unknown): unknown {
  if (!isObject(json)) return json;
  const { authentication, ...config } = membersOf(json);
  if (!isObject(authentication)) return { ...config, authentication };
  const { schemes, scheme = [schemes].flat()[0], credentials } = membersOf(authentication);
  return (scheme ?? credentials) ? { ...config, authentication: { scheme, credentials } } : config;
}

export function encodePushConfig(config: TaskPushConfig, dialect: Dialect): object {
  if (dialect !== '0.3') return config;
  const { taskId, authentication: given, ...rest } = config;
  const authentication = given && { schemes: [given.scheme], credentials: given.credentials };
  return { taskId, pushNotificationConfig: { ...rest, authentication } };
}

export function pushHeadersOf(
  { token, authentication }: PushConfig,
  dialect: Dialect,
): Record<string, string> {
  const { scheme, credentials } = authentication ?? {};
  return {
    'content-type': dialect === '0.3' ? 'application/json' : 'application/a2a+json',
    'a2a-version': dialect === '0.3' ? '0.3' : '1.0',
    ...(credentials && { authorization: `${scheme} ${credentials}` }),
    ...(token && { 'x-a2a-notification-token': token }),
  };
}
