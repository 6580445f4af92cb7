import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { FindHostedAgent, GetRegistration } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { type Examined, pageWithHealth, withHealth } from './health.ts';

type Runtime = OutputOf<typeof ROUTES.showRuntime>;

const runtimeOf = ({ name, did, upstream, runtime, health }: Examined): Runtime[] =>
  runtime && health ? [{ name, did, upstream, ...runtime, ...health }] : [];

@Controller()
export class RuntimeHealthController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listRuntimes)
  async list(
    @Input() { kind, status, limit, cursor, among }: InputOf<typeof ROUTES.listRuntimes>,
  ): Promise<OutputOf<typeof ROUTES.listRuntimes>> {
    const page = await pageWithHealth(
      this.bus,
      { limit, cursor, among },
      ({ runtime, health }) =>
        health !== undefined &&
        (!kind || runtime?.kind === kind) &&
        (!status || health.status === status),
    );
    return { ...page, items: page.items.flatMap(runtimeOf) };
  }

  @Serves(ROUTES.showRuntime)
  async show(@Input() input: InputOf<typeof ROUTES.showRuntime>): Promise<Runtime> {
    const { did } = await this.bus.call(GetRegistration, input);
    const { agent } = await this.bus.call(FindHostedAgent, { did });
    const [runtime] = (await withHealth(this.bus, agent ? [agent] : [])).flatMap(runtimeOf);
    if (!runtime) throw new HandfastError('not_found', `${did} has no runtime here.`);
    return runtime;
  }
}
