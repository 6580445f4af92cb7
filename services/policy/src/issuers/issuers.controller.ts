import { Bus, Handles } from '@handfast/bus';
import {
  GetIssuer,
  type Issuer,
  ListIssuers,
  openSecretOf,
  type Page,
  type PageRequest,
  type PolicyEvent,
  readJwks,
  RemoveIssuer,
  type ReplyOf,
  type RequestOf,
  sealSecretOf,
  SetIssuer,
} from '@handfast/contracts';
import { invalidRequest, messageOf, overLimit } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { readCertificates } from '@handfast/outbound';
import { awaitLapseOfAllows, decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Cluster } from './cluster.ts';
import {
  type Change,
  issuerAfter,
  issuerDecider,
  type SetCommand,
  type StoredIssuer,
  streamOf,
  termsAfter,
} from './issuer.ts';
import { Issuers } from './issuers.ts';
import { KeyFetcher } from './key-fetcher.ts';
import { type Withdrawal, Withdrawals } from './withdrawals.ts';

const MAX_ISSUERS = 100;

function assertFitsAmong(all: StoredIssuer[], change: Change): void {
  const others = all.map(({ terms }) => terms).filter(({ name }) => name !== change.name);
  if (others.length >= MAX_ISSUERS)
    throw overLimit(`The limit is ${MAX_ISSUERS} issuers.`, { limit: MAX_ISSUERS });
  const own = termsAfter(all.find(({ terms }) => terms.name === change.name)?.terms, change);
  const rival = others.find(
    (one) => one.issuer === own.issuer && one.audience === own.audience && one.for !== own.for,
  );
  if (rival)
    throw invalidRequest(
      `The issuer ${rival.name} takes the same tokens for ${rival.for}. Give ${own.for} an audience of their own.`,
    );
}

@Controller()
export class IssuersController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly issuers: Issuers,
    private readonly withdrawals: Withdrawals,
    private readonly fetcher: KeyFetcher,
    private readonly cluster: Cluster,
    private readonly bus: Bus,
  ) {}

  @Handles(SetIssuer)
  async set({
    actor,
    jwks,
    ca,
    bearer,
    ifSetAt,
    dryRun,
    ...rest
  }: RequestOf<typeof SetIssuer>): Promise<ReplyOf<typeof SetIssuer>> {
    const all = await this.issuers.all();
    const before = all.find(({ terms }) => terms.name === rest.name);
    const change: Change = {
      ...rest,
      jwks: typeof jwks === 'string' ? readJwks(jwks) : jwks,
      ca: ca && readCertificates(ca, 'CA'),
      sealedBearer: bearer && (await this.seal(rest.name, bearer, before)),
    };
    assertFitsAmong(all, change);
    const command = { type: 'set', ...change, ifSetAt } as const;
    const [stored, withdrawn] = dryRun
      ? await this.foresee(before, command)
      : await this.withdrawals.along(
          (tx) => this.log.execute(streamOf(rest.name), issuerDecider, command, { actor, tx }),
          actor,
        );
    const losses = withdrawn.map(
      ({ subject, agentName }) =>
        `${agentName} ${dryRun ? 'would lose' : 'has lost'} ${subject}, which its owner is no longer given.`,
    );
    return { ...this.viewOf(stored), warnings: [...losses, ...(await this.warningsOf(stored))] };
  }

  @Handles(RemoveIssuer)
  async remove({ name, actor }: RequestOf<typeof RemoveIssuer>): Promise<Issuer> {
    const command = { type: 'remove', name } as const;
    const removed = await this.log.execute(streamOf(name), issuerDecider, command, { actor });
    await awaitLapseOfAllows();
    return this.viewOf(removed);
  }

  @Handles(GetIssuer)
  async get({ name }: RequestOf<typeof GetIssuer>): Promise<Issuer> {
    return this.viewOf(await this.issuers.get(name));
  }

  @Handles(ListIssuers)
  async list({ cursor, limit }: PageRequest): Promise<Page<Issuer>> {
    const after = decodeCursor(cursor, z.string()) ?? '';
    const rest = (await this.issuers.all()).filter(({ terms }) => terms.name > after);
    return pageFrom(
      rest,
      limit,
      ({ terms }) => terms.name,
      (one) => this.viewOf(one),
    );
  }

  private viewOf({ terms, source, setAt, setBy }: StoredIssuer): Issuer {
    const { sealedBearer, ...shown } = source;
    const fromSettings = this.cluster.serves(source.jwksUrl);
    return { ...terms, ...shown, hasBearer: sealedBearer !== null, fromSettings, setAt, setBy };
  }

  private async foresee(
    before: StoredIssuer | undefined,
    command: SetCommand,
  ): Promise<[StoredIssuer, Withdrawal[]]> {
    const stored = {
      ...issuerAfter(before, command),
      generation: before?.generation ?? 0,
      inForce: false,
      setAt: new Date().toISOString(),
      setBy: null,
    };
    return [stored, await this.withdrawals.dueUnder(stored)];
  }

  /** The same bearer keeps its sealed form, so that setting it again changes nothing. */
  private async seal(name: string, secret: string, before?: StoredIssuer): Promise<string> {
    const [id, sealed] = [streamOf(name), before?.source.sealedBearer];
    if (sealed && (await this.bus.call(openSecretOf('issuer'), { id, sealed })).secret === secret)
      return sealed;
    return (await this.bus.call(sealSecretOf('issuer'), { id, secret })).sealed;
  }

  /** An issuer that is down is set all the same, or it would hold up whatever is applied with it. */
  private async warningsOf(stored: StoredIssuer): Promise<string[]> {
    const { jwks, jwksUrl } = stored.source;
    const warnings =
      !jwks && /^http:/i.test(jwksUrl ?? stored.terms.issuer)
        ? ['Its keys come over plain HTTP, so whoever is on that path can forge its tokens.']
        : [];
    await this.fetcher
      .keysOf(stored)
      .catch((error: unknown) => warnings.push(`Its keys cannot be had: ${messageOf(error)}`));
    return warnings;
  }
}
