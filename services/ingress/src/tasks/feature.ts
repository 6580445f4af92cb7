import type { Feature } from '../feature.ts';
import { TasksController } from './tasks.controller.ts';

export const tasks: Feature = {
  admin: [TasksController],
};
