import { Bus, Handles } from '@handfast/bus';
import {
  FinishOwnerRotation,
  GetOwnerKey,
  PreviewOwnerRotation,
  ReplaceOwnerKey,
  type ReplyOf,
  type RequestOf,
  RotateOwner,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Mentions } from './mentions.ts';
import { Resigning } from './resigning.ts';

@Controller()
export class OwnerKeysController {
  constructor(
    private readonly mentions: Mentions,
    private readonly resigning: Resigning,
    private readonly bus: Bus,
  ) {}

  @Handles(PreviewOwnerRotation)
  async preview({
    owner,
  }: RequestOf<typeof PreviewOwnerRotation>): Promise<ReplyOf<typeof PreviewOwnerRotation>> {
    const key = await this.bus.call(GetOwnerKey, { owner });
    return { ...key, ...(await this.mentions.of(key.unfinished?.previous ?? key.did)) };
  }

  @Handles(RotateOwner)
  async rotate(rotation: RequestOf<typeof RotateOwner>): Promise<ReplyOf<typeof RotateOwner>> {
    const { owner, actor } = rotation;
    const { did: before, guardrails, grants, connections } = await this.preview({ owner });
    const { unfinished, ...key } = await this.bus.call(ReplaceOwnerKey, rotation);
    const { previous, compromised } = unfinished ?? {
      previous: before,
      compromised: rotation.compromised,
    };
    const terms = await this.resigning.run({ ...key, compromised, actor });
    await this.bus.call(FinishOwnerRotation, { owner, did: key.did, actor });
    const resumed = key.did === before;
    return { ...key, previous, compromised, resumed, guardrails, grants, connections, terms };
  }
}
