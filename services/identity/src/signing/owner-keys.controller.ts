import { fingerprintOf, ownerChangeTextOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  FinishOwnerRotation,
  GetOwnerKey,
  type OwnerKey,
  ReplaceOwnerKey,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Agents } from '../agents/agents.ts';
import { isOurs, KeyStore } from '../keys/key-store.ts';
import { type Command, didOf, type Owner } from '../keys/owner.ts';
import { Owners } from '../keys/owners.ts';

type Rotation = RequestOf<typeof ReplaceOwnerKey>;

function known(owner: Owner | null, name: string): Owner {
  if (owner) return owner;
  throw new HandfastError('not_found', `There is no owner named ${name}.`);
}

/** Whether the rotation that was cut off gave all that this request asks for. */
function isUnderWay({ did, key, unfinished }: Owner, { to, compromised }: Rotation): boolean {
  const isAsAsked = to === undefined || to === (isOurs(key) ? 'gateway' : did);
  return unfinished !== null && isAsAsked && (unfinished.compromised || !compromised);
}

@Controller()
export class OwnerKeysController {
  constructor(
    private readonly owners: Owners,
    private readonly agents: Agents,
    private readonly keyStore: KeyStore,
  ) {}

  @Handles(GetOwnerKey)
  async get({ owner }: RequestOf<typeof GetOwnerKey>): Promise<OwnerKey> {
    return this.viewOf(known(await this.owners.find(owner), owner));
  }

  @Handles(ReplaceOwnerKey)
  async replace(rotation: Rotation): Promise<OwnerKey> {
    const { owner: name, actor } = rotation;
    const command = async (owner: Owner | null): Promise<Command> =>
      this.commandFor(known(owner, name), rotation);
    return this.viewOf(await this.owners.execute(name, command, actor));
  }

  @Handles(FinishOwnerRotation)
  async finish({ owner, did, actor }: RequestOf<typeof FinishOwnerRotation>): Promise<object> {
    await this.owners.execute(owner, { type: 'Finish', did }, actor);
    return {};
  }

  private async commandFor(owner: Owner, rotation: Rotation): Promise<Command> {
    if (isUnderWay(owner, rotation)) return { type: 'Keep' };
    const { to, compromised, signature: given } = rotation;
    const sign = this.keyStore.signerOf(owner.key);
    // It cannot have vouched for a key that the gateway has yet to make.
    if (!sign && (compromised ? !to : !given || !to || to === 'gateway')) {
      const advice = compromised
        ? 'Give the new one with --key FILE, or add --to-gateway.'
        : 'Give the new one with --key FILE, and the old one with --old-key FILE. If that is lost, add --compromised.';
      throw new HandfastError('signature_required', `${owner.name} holds its own key. ${advice}`);
    }
    const key = await this.keyStore.keyFor(to === 'gateway' ? undefined : to, 'owners');
    const text = ownerChangeTextOf({ from: owner.did, to: didOf(key) });
    const signature = compromised ? undefined : ((await sign?.(text)) ?? given);
    return { type: 'Rotate', key, compromised, signature };
  }

  private async viewOf({ name, did, key, unfinished }: Owner): Promise<OwnerKey> {
    return {
      owner: name,
      did,
      fingerprint: fingerprintOf(key.publicKey) ?? '',
      heldBy: isOurs(key) ? 'gateway' : 'owner',
      agents: await this.agents.didsOf([name]),
      unfinished,
    };
  }
}
