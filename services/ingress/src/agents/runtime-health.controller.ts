import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  FindHostedAgent,
  GetRegistration,
  GetRuntimeHealth,
  type HostedAgent,
  ListHostedAgents,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';

type Runtime = OutputOf<typeof ROUTES.showRuntime>;

@Controller()
export class RuntimeHealthController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listRuntimes)
  async list(
    @Input() { kind, status, limit, cursor, among }: InputOf<typeof ROUTES.listRuntimes>,
  ): Promise<OutputOf<typeof ROUTES.listRuntimes>> {
    const items: Runtime[] = [];
    do {
      const page = await this.bus.call(ListHostedAgents, {
        limit: limit - items.length,
        cursor,
        among,
      });
      const agents = page.items.filter(({ runtime }) => !kind || runtime?.kind === kind);
      const runtimes = await this.runtimesOf(agents);
      items.push(...runtimes.filter((runtime) => !status || runtime.status === status));
      cursor = page.next_cursor ?? undefined;
    } while (cursor && items.length < limit);
    return { items, next_cursor: cursor ?? null };
  }

  @Serves(ROUTES.showRuntime)
  async show(@Input() input: InputOf<typeof ROUTES.showRuntime>): Promise<Runtime> {
    const { did } = await this.bus.call(GetRegistration, input);
    const { agent } = await this.bus.call(FindHostedAgent, { did });
    const [runtime] = await this.runtimesOf(agent ? [agent] : []);
    if (!runtime) throw new HandfastError('not_found', `${did} has no runtime here.`);
    return runtime;
  }

  private async runtimesOf(hosted: HostedAgent[]): Promise<Runtime[]> {
    const agents = hosted.flatMap(({ name, did, upstream, runtime }) =>
      runtime ? [{ name, did, upstream, ...runtime }] : [],
    );
    const health = await this.bus.call(GetRuntimeHealth, { agents });
    return agents.flatMap((agent, index) => (health[index] ? { ...agent, ...health[index] } : []));
  }
}
