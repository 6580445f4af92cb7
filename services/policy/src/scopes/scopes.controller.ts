import { isDeepStrictEqual } from 'node:util';
import {
  isBuiltIn,
  parameterSchemaOf,
  readCatalog,
  restsOnClaims,
  type Scope,
} from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import {
  GetCatalog,
  GetScope,
  ImportScopes,
  type ListedScope,
  ListScopes,
  type Page,
  type PolicyEvent,
  RemoveScope,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { assertFieldsExist } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { importsDecider, SCOPES_STREAM } from './imports.ts';
import { Scopes } from './scopes.ts';

function viewOf(scope: Scope): ListedScope {
  return {
    ...scope,
    builtIn: isBuiltIn(scope),
    parameterSchema: parameterSchemaOf(scope),
    restsOnClaims: restsOnClaims(scope),
  };
}

@Controller()
export class ScopesController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly scopes: Scopes,
    private readonly engine: CedarEngine,
  ) {}

  @Handles(ListScopes)
  async list({
    category,
    cursor,
    limit,
  }: RequestOf<typeof ListScopes>): Promise<Page<ListedScope>> {
    const after = decodeCursor(cursor, z.string()) ?? '';
    const scopes = (await this.scopes.catalog()).scopes.filter(
      (scope) => scope.id > after && (!category || scope.category.toLowerCase() === category),
    );
    return pageFrom(scopes, limit, ({ id }) => id, viewOf);
  }

  @Handles(GetCatalog)
  async catalog(): Promise<ReplyOf<typeof GetCatalog>> {
    return { body: JSON.stringify(await this.scopes.catalog()) };
  }

  @Handles(GetScope)
  async get({ id }: RequestOf<typeof GetScope>): Promise<ListedScope> {
    const scope = (await this.scopes.catalog()).scopes.find((one) => one.id === id);
    if (!scope) throw new HandfastError('not_found', `There is no scope ${id}.`);
    return viewOf(scope);
  }

  @Handles(ImportScopes)
  async import({
    catalog,
    actor,
  }: RequestOf<typeof ImportScopes>): Promise<ReplyOf<typeof ImportScopes>> {
    const scopes = readCatalog(catalog);
    const before = await this.log.load(SCOPES_STREAM, importsDecider);
    for (const scope of scopes)
      if (!isDeepStrictEqual(before?.get(scope.id), scope))
        await assertFieldsExist(this.engine, scope);
    await this.log.execute(SCOPES_STREAM, importsDecider, { type: 'import', scopes }, { actor });
    const reply: ReplyOf<typeof ImportScopes> = { added: [], changed: [], unchanged: [] };
    for (const scope of scopes) {
      const old = before?.get(scope.id);
      if (old) reply[isDeepStrictEqual(old, scope) ? 'unchanged' : 'changed'].push(scope.id);
      else reply.added.push(scope.id);
    }
    return reply;
  }

  @Handles(RemoveScope)
  async remove({ id, actor }: RequestOf<typeof RemoveScope>): Promise<ReplyOf<typeof RemoveScope>> {
    await this.log.execute(SCOPES_STREAM, importsDecider, { type: 'remove', id }, { actor });
    return { id };
  }
}
