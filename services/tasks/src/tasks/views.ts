import { type Dialect, type Task as WireTask, withHistoryLength } from '@handfast/a2a';
import { batchedLookup } from '@handfast/batch';
import type { Access } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { LARGE_BYTES } from './lanes.ts';
import { belongsTo, isUnderWay, type Task } from './task.ts';
import { TaskStore } from './task-store.ts';
import { viewOf } from './view.ts';

/** A task of fewer events is read from them as quickly. */
const FOLD_FROM_EVENTS = 50;
/** A fold has this many of the latest messages. Whoever wants more pays for the whole task. */
const FOLDED_MESSAGES = 20;

export interface Shown {
  task: WireTask;
  createdIn: Dialect;
}

export interface Wanted {
  historyLength?: number;
  includeArtifacts: boolean;
}

type Head = Shown & Pick<Task, 'access' | 'userDigest'>;

interface Fold {
  key: string;
  bytes: number;
  /** Both are left out if they are larger than was asked for. */
  head: string | null;
  artifacts: string | null;
}

/**
 * Tasks as callers read them. A token stream leaves thousands of events, so a long task that has
 * come to rest is folded into one row, which stands for it until it next changes.
 */
@Injectable()
export class Views {
  private readonly smallFolds = batchedLookup(
    (keys) => this.select(keys, LARGE_BYTES),
    ({ key }) => key,
    { maxItems: 32 },
  );

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
  ) {
    store.onChange((task) => void this.fold(task));
  }

  async of(access: Access, id: string, wanted: Wanted): Promise<Shown | null> {
    const shown = (await this.unfold(access, id, wanted)) ?? (await this.load(access, id));
    if (!shown) return null;
    const task = wanted.includeArtifacts ? shown.task : { ...shown.task, artifacts: undefined };
    return { task: withHistoryLength(task, wanted.historyLength), createdIn: shown.createdIn };
  }

  private async load(access: Access, id: string): Promise<Shown | null> {
    const task = await this.store.loadFor(access, id);
    if (!task) return null;
    const view = viewOf(task);
    // It may have come to rest on a replica that then died, or under an earlier release.
    if (!(await this.isFolded(task))) void this.fold(task, view);
    return { task: view, createdIn: task.dialect };
  }

  private async unfold(access: Access, id: string, wanted: Wanted): Promise<Shown | undefined> {
    if (!isUuid(id)) return undefined;
    const key = `${id} ${wanted.historyLength ?? Infinity} ${wanted.includeArtifacts}`;
    let [fold] = await this.smallFolds(key);
    if (fold && fold.head === null) {
      const readWhole = (): Promise<Fold[]> => this.select([key], Infinity);
      [fold] = await this.store.lanes.read(access.connectionId, fold.bytes, readWhole);
    }
    if (!fold?.head) return undefined;
    const head = JSON.parse(fold.head) as Head;
    if (!belongsTo(head, access)) return undefined;
    const artifacts = JSON.parse(fold.artifacts ?? '[]') as WireTask['artifacts'];
    return { task: { ...head.task, artifacts }, createdIn: head.createdIn };
  }

  private async isFolded({ id, version }: Task): Promise<boolean> {
    return version >= FOLD_FROM_EVENTS && (await this.select([`${id} 0 false`], 0)).length > 0;
  }

  /** For each key, `<id> <messages wanted> <whether artifacts are>`, a fold that is current and enough. */
  private async select(keys: string[], maxBytes: number): Promise<Fold[]> {
    const { rows } = await sql<Fold>`
      select key, bytes,
        case when bytes <= ${maxBytes}::float8 then head end as head,
        case when bytes <= ${maxBytes}::float8 and whole then artifacts end as artifacts
      from unnest(${keys}::text[]) as key, lateral (
        select head, artifacts, whole,
          octet_length(head) + case when whole then octet_length(artifacts) else 0 end as bytes
        from folds join tasks using (id, version), cast(split_part(key, ' ', 3) as boolean) as whole
        where id = split_part(key, ' ', 1)::uuid
          and least(messages, split_part(key, ' ', 2)::float8) <= ${FOLDED_MESSAGES}
        offset 0
      ) as fold`.execute(this.db);
    return rows;
  }

  /** The share lock keeps a fold from outliving an erasure. One that fails is made at the next read. */
  private async fold(task: Task, view?: WireTask): Promise<void> {
    const { id, version, access, userDigest, dialect: createdIn, status, erased } = task;
    if (version < FOLD_FROM_EVENTS || isUnderWay(status.state) || erased) return;
    const { artifacts, history = [], ...rest } = view ?? viewOf(task);
    const head: Head = {
      access,
      userDigest,
      createdIn,
      task: { ...rest, history: history.slice(-FOLDED_MESSAGES) },
    };
    await sql`
      insert into folds (id, version, messages, head, artifacts)
      select id, version, ${history.length}, ${JSON.stringify(head)}, ${JSON.stringify(artifacts)}
      from tasks where id = ${id} and version = ${version} for share
      on conflict (id) do update
      set (version, messages, head, artifacts) =
        (excluded.version, excluded.messages, excluded.head, excluded.artifacts)
      where folds.version < excluded.version`
      .execute(this.db)
      .catch(() => {});
  }
}
