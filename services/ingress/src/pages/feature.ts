import type { Feature } from '../feature.ts';
import { ConsoleController } from './console.controller.ts';

export const pages: Feature = { admin: [ConsoleController] };
