import type { Exposed, InputOf, OutputOf, ROUTES } from '@handfast/admin-api';
import type { Bus } from '@handfast/bus';
import {
  catchUpOf,
  EndSession,
  GetAgentKeys,
  GetMasterKey,
  type HostedAgent,
  ListHostedAgents,
  ListOwnerKeys,
  ListSessions,
  RotateAgentKey,
  RotateCallbackKey,
  RotateGatewayKeys,
  RotateLedgerKey,
  RotateOwner,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { findExposed } from './exposed.ts';
import { leftBy } from './left-by-owner.ts';
import { everyItemOf } from './pages.ts';
import { rewrap } from './rewrap.ts';

type Route = typeof ROUTES.rotateAllKeys;
type Report = OutputOf<Route>;

const AGENTS_AT_ONCE = 8;

/** Replaces every key that the gateway holds. One that fails is reported, and holds up no other. */
export class RotateAll {
  private readonly report: Report = { key: null, rotated: [], held: [], failed: [], replace: [] };
  private readonly signedAgain = new Set<string>();
  private readonly compromised: boolean;
  private readonly overlapSeconds: number;
  private readonly actor: string;

  constructor(
    private readonly bus: Bus,
    { compromised, overlapSeconds, actor }: InputOf<Route>,
  ) {
    this.compromised = compromised;
    this.overlapSeconds = compromised ? 0 : overlapSeconds;
    this.actor = actor;
  }

  async run(): Promise<Report> {
    // Without this nothing else may be done: new keys would be sealed under the stolen data key.
    await this.masterKey();
    if (this.compromised) await this.endSessions();
    await this.gatewayKeys();
    const agents = await everyItemOf((page) => this.bus.call(ListHostedAgents, page));
    for (let at = 0; at < agents.length; at += AGENTS_AT_ONCE)
      await Promise.all(
        agents.slice(at, at + AGENTS_AT_ONCE).map((agent) => this.agentKeys(agent)),
      );
    await this.bus.call(catchUpOf('registry'), {});
    await this.ownerKeys();
    if (this.compromised)
      this.report.replace = this.report.replace.concat(
        await findExposed(this.bus, this.signedAgain),
      );
    return this.report;
  }

  private async masterKey(): Promise<void> {
    const { bus, actor } = this;
    const { isReplaceable: newKey, rewrap: before } = await bus.call(GetMasterKey, {});
    let done = await rewrap(bus, { newKey, actor });
    // The data key of a rewrap that was cut off may have been stolen too.
    if (done.resumed) done = await rewrap(bus, { newKey: false, actor });
    // A rewrap that was cut off may have been under the stolen key all along.
    const isNew = newKey || before === 'needed';
    const { masterKey: name } = done;
    this.report.rotated.push({ kind: isNew ? 'master' : 'data', name });
    const expose = (remedy: string): void => this.expose({ kind: 'master', name, remedy });
    if (name.startsWith('vault:'))
      expose("If identity's access to Vault is the stolen one, replace it, and run this again.");
    else if (!isNew) expose('If this is the stolen key, move to a new one, and run this again.');
    if (newKey) {
      const remedy =
        'It was in one file with the master key. If it is unchanged, restart with a new one, and run this again.';
      this.expose({ kind: 'admin-token', name: 'HANDFAST_ADMIN_TOKEN', remedy });
    }
  }

  /** Whoever has the master key can make a sign-in link. */
  private async endSessions(): Promise<void> {
    const { bus, actor } = this;
    const sessions = await everyItemOf((page) => bus.call(ListSessions, page));
    for (const { id } of sessions.filter(({ ended }) => !ended))
      await this.attempt('session', id, () => bus.call(EndSession, { id, actor }));
  }

  private async gatewayKeys(): Promise<void> {
    const { bus, actor } = this;
    await this.attempt('gateway', 'ledger', async () => {
      this.report.key = (await bus.call(RotateLedgerKey, { actor })).key;
    });
    for (const purpose of ['statement', 'receipt', 'witness'] as const) {
      // A log learns its witness's key from one place, which has room for one.
      const overlapSeconds = purpose === 'witness' ? 0 : this.overlapSeconds;
      await this.attempt('gateway', purpose, () =>
        bus.call(RotateGatewayKeys, { purposes: [purpose], overlapSeconds, actor }),
      );
    }
  }

  private async agentKeys({ name, did, runtime }: HostedAgent): Promise<void> {
    const { bus, actor, overlapSeconds } = this;
    if (this.compromised && runtime?.kind === 'webhook')
      await this.attempt('callback', name, () => bus.call(RotateCallbackKey, { name, actor }));
    await this.attempt('agent', name, async () => {
      const { keys } = await bus.call(GetAgentKeys, { did });
      if (keys[0]?.heldBy === 'gateway')
        return bus.call(RotateAgentKey, { did, overlapSeconds, actor });
      if (keys.some(({ heldBy, status }) => heldBy === 'gateway' && status !== 'retired')) {
        const remedy =
          'A key that the gateway made is still in its overlap. Run `handfast key rotate` with --key FILE --overlap 0.';
        this.expose({ kind: 'agent', name, remedy });
      }
      return 'held';
    });
  }

  private async ownerKeys(): Promise<void> {
    const { bus } = this;
    for (const { name, isOurs } of await bus.call(ListOwnerKeys, {})) {
      await this.attempt('owner', name, async () => (isOurs ? this.ownerKey(name) : 'held'));
    }
  }

  private async ownerKey(owner: string): Promise<void> {
    const { bus, compromised, actor } = this;
    const rotate = async (): Promise<{ resumed: boolean }> => {
      const rotation = await bus.call(RotateOwner, { owner, compromised, actor });
      this.report.replace.push(...leftBy(rotation));
      for (const { successor } of rotation.terms) if (successor) this.signedAgain.add(successor);
      return rotation;
    };
    const { resumed } = await rotate();
    // The key of a rotation that was cut off may have been stolen too.
    if (resumed && compromised) await rotate();
  }

  private expose(exposed: Exposed): void {
    if (this.compromised) this.report.replace.push(exposed);
  }

  private async attempt(kind: string, name: string, rotate: () => Promise<unknown>): Promise<void> {
    try {
      this.report[(await rotate()) === 'held' ? 'held' : 'rotated'].push({ kind, name });
    } catch (error) {
      if (!(error instanceof HandfastError)) throw error;
      this.report.failed.push({ kind, name, error: error.message });
    }
  }
}
