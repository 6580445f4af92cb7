import { RuntimeInterface } from '@handfast/a2a';
import { LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import pMap from 'p-map';
import { PeerDrivers } from '../peers/peer-drivers.ts';
import type { Settings } from '../settings.ts';
import type { Ending, Task } from '../tasks/task.ts';
import { A2aDriver } from '../drivers/a2a/a2a-driver.ts';
import { A2aClient } from '../drivers/a2a/client.ts';
import { Briefs } from '../runtimes/briefs.ts';
import { inEitherDialect } from '../drivers/dialect-fallback.ts';
import type { Driver } from '../drivers/driver.ts';
import { Ended, failed } from '../drivers/endings.ts';
import { blamesRuntime, blamingPeer } from '../drivers/peer-endings.ts';
import { type Hosted, Runtimes } from '../runtimes/runtimes.ts';
import { WebhookDriver } from '../runtimes/webhook/webhook-driver.ts';
import { Presence } from '../runtimes/workers/presence.ts';
import { WorkerDriver } from '../runtimes/workers/worker-driver.ts';

const WITHDRAWALS_AT_ONCE = 200;

const ADDRESS_FORGOTTEN = failed(
  'runtime_unreachable',
  'The agent has moved too often since the task was begun. The message was not delivered.',
);

/** Chooses how a task is delivered. */
@Injectable()
export class Drivers {
  private readonly made = new WeakMap<Hosted, Driver>();

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly runtimes: Runtimes,
    private readonly briefs: Briefs,
    private readonly presence: Presence,
    private readonly peers: PeerDrivers,
  ) {}

  /** Null for an agent that only calls. */
  async for(task: Task): Promise<Driver | null> {
    const hosted = await this.runtimes.of(task.access.callee);
    if (!hosted) return this.peers.for(task);
    const begun = task.remote?.endpoint;
    if (begun) {
      const { runtime } = hosted;
      const isThere = runtime.kind === 'a2a' && runtime.url === begun.url;
      const then = isThere ? hosted : await this.runtimes.of(task.access.callee, begun.url);
      if (!then) throw new Ended(ADDRESS_FORGOTTEN);
      return this.a2aDriver(
        then,
        new A2aClient(then.link, begun, this.settings.HANDFAST_MAX_REPLY_SIZE),
      );
    }
    let driver = this.made.get(hosted);
    if (!driver) this.made.set(hosted, (driver = this.make(hosted)));
    return driver;
  }

  /** What to tell the caller of a failure, which differs if the callee is elsewhere. */
  async wordingOf({ access }: Task, ending: Ending): Promise<Ending> {
    if (!blamesRuntime(ending)) return ending;
    const isHosted = await this.runtimes.of(access.callee).then(Boolean, () => true);
    return isHosted ? ending : blamingPeer(ending);
  }

  /** The task is over for us whatever the runtime says, so this only tries. */
  async withdraw(task: Task): Promise<void> {
    try {
      await (await this.for(task))?.cancel(task);
    } catch (err) {
      this.logger.warn({ taskId: task.id, err }, 'A runtime was not told of a cancellation.');
    }
  }

  /** A few at a time, which reuses connections and does not swamp the runtime. */
  async withdrawAll(tasks: Task[]): Promise<void> {
    await pMap(tasks, (task) => this.withdraw(task), { concurrency: WITHDRAWALS_AT_ONCE });
  }

  private make(hosted: Hosted): Driver {
    const { runtime, link } = hosted;
    const { HANDFAST_MAX_REPLY_SIZE: maxBytes } = this.settings;
    switch (runtime.kind) {
      case 'a2a': {
        const endpoint = RuntimeInterface.parse(runtime);
        const driverOn = (client: A2aClient): Driver => this.a2aDriver(hosted, client);
        return runtime.isDialectUnsure
          ? inEitherDialect(link, endpoint, maxBytes, driverOn)
          : driverOn(new A2aClient(link, endpoint, maxBytes));
      }
      case 'webhook':
        return new WebhookDriver({ ...hosted, runtime }, this.briefs, maxBytes);
      case 'worker':
        return new WorkerDriver(hosted, this.briefs, this.presence);
    }
  }

  private a2aDriver(hosted: Hosted, client: A2aClient): Driver {
    const { briefs } = this;
    return new A2aDriver({
      client,
      idempotent: hosted.runtime.idempotent,
      silenceMs: this.settings.HANDFAST_RUNTIME_SILENCE,
      headersFor: (task) => briefs.headers(task, hosted),
      messageFor: (task, message) => briefs.a2aMessage(task, message),
      contexts: briefs.contexts,
    });
  }
}
