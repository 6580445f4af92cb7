import { isForwarded, type Route, ROUTES } from '@handfast/admin-api';
import type { Type } from '@nestjs/common';
import { MetadataScanner, Reflector } from '@nestjs/core';
import { expect, it } from 'vitest';
import { RouteOf } from './admin/routing.ts';
import { ADMIN_MODULES, PUBLIC_MODULES } from './main.ts';

const reflector = new Reflector();
const declared = (key: string, module: Type) => reflector.get<Type[]>(key, module) ?? [];

const controllersUnder = (module: Type): Type[] => [
  ...declared('controllers', module),
  ...declared('imports', module).flatMap(controllersUnder),
];

const adminRoutesOf = (modules: Type[]) =>
  modules
    .flatMap(controllersUnder)
    .flatMap(({ prototype }) =>
      new MetadataScanner().getAllMethodNames(prototype).map((name) => prototype[name]),
    )
    .flatMap((handler) => reflector.get(RouteOf, handler) ?? []);

const addressesOf = (routes: { method: string; path: string }[]) =>
  routes.map(({ method, path }) => `${method} ${path}`).sort();

it('serves each route of the table once on the admin listener, and none in public', () => {
  expect(addressesOf(adminRoutesOf(ADMIN_MODULES))).toEqual(addressesOf(Object.values(ROUTES)));
  expect(adminRoutesOf(PUBLIC_MODULES)).toEqual([]);
});

it('mounts no controller on both listeners', () => {
  const inPublic = PUBLIC_MODULES.flatMap(controllersUnder);
  const inBoth = ADMIN_MODULES.flatMap(controllersUnder).filter((one) => inPublic.includes(one));
  expect(inBoth).toEqual([]);
});

it('forwards only what its NATS user may ask', () => {
  const contracts = Object.values<Route>(ROUTES).flatMap((route) =>
    isForwarded(route) ? route.contract : [],
  );
  expect(contracts.filter(({ askedBy }) => !askedBy.includes('ingress'))).toEqual([]);
});
