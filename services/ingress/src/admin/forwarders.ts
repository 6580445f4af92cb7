import { type ForwardedRoute, isForwarded, type Route, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { Controller, Req, type Type } from '@nestjs/common';
import { References } from '../identities/references.ts';
import { type AdmittedRequest, Serves } from './routing.ts';

function controllerOf(route: ForwardedRoute): Type {
  @Controller()
  class Forwarder {
    constructor(
      private readonly find: References,
      private readonly bus: Bus,
    ) {}

    @Serves(route)
    async forward(@Req() { input, principal }: AdmittedRequest): Promise<unknown> {
      const request = route.request ? await route.request(input, this.find, principal) : input;
      return this.bus.call(route.contract, request);
    }
  }
  return Forwarder;
}

/** A controller for each route that names its contract. */
export const FORWARDERS = Object.values<Route>(ROUTES).filter(isForwarded).map(controllerOf);
