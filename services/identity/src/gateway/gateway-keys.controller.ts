import { Handles } from '@handfast/bus';
import {
  DescribeGatewayKeys,
  GatewayKeyPurpose,
  GetFirstLedgerKey,
  GetGatewayKey,
  ListGatewayKeys,
  MakeLedgerKey,
  type ReplyOf,
  type RequestOf,
  RotateGatewayKeys,
  signAs,
} from '@handfast/contracts';
import type { Jwk } from '@handfast/signing';
import { Controller, type Type } from '@nestjs/common';
import { type AgentKey, liveKeysOf } from '../keys/key-ring.ts';
import { GatewayKeys, jwkOf } from './gateway-keys.ts';

function signingController(purpose: GatewayKeyPurpose): Type {
  @Controller()
  class SigningController {
    constructor(private readonly keys: GatewayKeys) {}

    @Handles(signAs(purpose))
    async sign({ x, text }: { x: string; text: string }): Promise<{ signature: string }> {
      return { signature: await this.keys.sign(purpose, x, text) };
    }
  }
  return SigningController;
}

@Controller()
class GatewayKeysController {
  constructor(private readonly keys: GatewayKeys) {}

  @Handles(GetGatewayKey)
  async get({ purpose }: RequestOf<typeof GetGatewayKey>): Promise<Jwk> {
    return jwkOf(liveKeysOf(await this.keys.ringOf(purpose), new Date())[0]);
  }

  @Handles(ListGatewayKeys)
  async list(): Promise<Jwk[]> {
    const rings = await Promise.all(GatewayKeyPurpose.options.map((one) => this.keys.ringOf(one)));
    return rings.flatMap((ring) => liveKeysOf(ring, new Date()).map(jwkOf));
  }

  @Handles(DescribeGatewayKeys)
  async describe(): Promise<ReplyOf<typeof DescribeGatewayKeys>> {
    const keys: ReplyOf<typeof DescribeGatewayKeys>['keys'] = [];
    for (const purpose of ['statement', 'receipt', 'witness'] as const) {
      const live = liveKeysOf(await this.keys.ringOf(purpose), new Date());
      for (const { kid, signsFrom, retiresAt } of live)
        keys.push({
          kid,
          purpose,
          signs: kid === live[0].kid,
          signsFrom: Date.parse(signsFrom) > 0 ? signsFrom : null,
          retiresAt,
        });
    }
    return { keys };
  }

  @Handles(RotateGatewayKeys)
  async rotate({
    purposes,
    overlapSeconds,
    actor,
  }: RequestOf<typeof RotateGatewayKeys>): Promise<ReplyOf<typeof RotateGatewayKeys>> {
    const keys: ReplyOf<typeof RotateGatewayKeys>['keys'] = [];
    for (const purpose of purposes) {
      const [{ kid, signsFrom }, old] = await this.keys.rotate(
        purpose,
        overlapSeconds * 1000,
        actor,
      );
      keys.push({ kid, signsFrom, previousRetiresAt: old?.retiresAt ?? signsFrom });
    }
    return { keys };
  }

  @Handles(GetFirstLedgerKey)
  async first(): Promise<Jwk> {
    return jwkOf((await this.keys.ringOf('checkpoint')).at(-1) as AgentKey);
  }

  @Handles(MakeLedgerKey)
  async make({ actor }: RequestOf<typeof MakeLedgerKey>): Promise<Jwk> {
    return jwkOf((await this.keys.rotate('checkpoint', 0, actor))[0]);
  }
}

export const gatewayKeyControllers: Type[] = [
  GatewayKeysController,
  ...GatewayKeyPurpose.options.map(signingController),
];
