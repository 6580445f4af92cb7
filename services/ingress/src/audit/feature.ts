import type { Feature } from '../feature.ts';
import { AuditController } from './audit.controller.ts';

export const audit: Feature = {
  admin: [AuditController],
};
