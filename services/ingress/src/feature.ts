import type { Provider, Type } from '@nestjs/common';

/** What one folder adds: controllers for each listener, and providers for both. */
export interface Feature {
  public?: Type[];
  admin?: Type[];
  providers?: Provider[];
}
