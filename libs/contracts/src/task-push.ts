import { Dialect, PushConfig, TaskPushConfig } from '@handfast/a2a';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { Refusal } from './policy.ts';
import { GetTask } from './tasks.ts';

const ConfigsOrRefusal = z.union([
  z.object({ configs: z.array(TaskPushConfig) }),
  z.object({ refusal: Refusal }),
]);
export type ConfigsOrRefusal = z.infer<typeof ConfigsOrRefusal>;

/** Replaces a config of the same id, and answers with the one that it stored. */
export const SetPushConfig = {
  subject: 'tasks.v1.push-config.set',
  askedBy: ['ingress'],
  request: GetTask.request.extend({ config: PushConfig, dialect: Dialect }),
  reply: ConfigsOrRefusal,
} satisfies Contract;

export const ListPushConfigs = {
  subject: 'tasks.v1.push-config.list',
  askedBy: ['ingress'],
  request: GetTask.request,
  reply: ConfigsOrRefusal,
} satisfies Contract;

export const DeletePushConfig = {
  subject: 'tasks.v1.push-config.delete',
  askedBy: ['ingress'],
  request: GetTask.request.extend({ id: z.string() }),
  reply: ConfigsOrRefusal,
} satisfies Contract;
