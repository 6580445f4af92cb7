import { LOGGER, type Logger, RuntimeClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { PeerDrivers } from '../peers/peer-drivers.ts';
import type { Settings } from '../settings.ts';
import type { Task } from '../tasks/task.ts';
import { A2aDriver } from './a2a/a2a-driver.ts';
import { A2aClient } from './a2a/client.ts';
import { Briefs } from './briefs.ts';
import type { Driver } from './driver.ts';
import { type Hosted, Runtimes } from './runtimes.ts';
import { WebhookDriver } from './webhook/webhook-driver.ts';
import { Presence } from './workers/presence.ts';
import { WorkerDriver } from './workers/worker-driver.ts';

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
    private readonly client: RuntimeClient,
    private readonly peers: PeerDrivers,
  ) {}

  /** Null for an agent that only calls. */
  async for(task: Task): Promise<Driver | null> {
    const hosted = await this.runtimes.of(task.access.callee);
    if (!hosted) return this.peers.for(task);
    let driver = this.made.get(hosted);
    if (!driver) this.made.set(hosted, (driver = this.make(hosted)));
    return driver;
  }

  /** The task is over for us whatever the runtime says, so this only tries. */
  async withdraw(task: Task): Promise<void> {
    try {
      await (await this.for(task))?.cancel(task);
    } catch (err) {
      this.logger.warn({ taskId: task.id, err }, 'A runtime was not told of a cancellation.');
    }
  }

  private make(hosted: Hosted): Driver {
    const { runtime } = hosted;
    const { briefs, client } = this;
    const { HANDFAST_MAX_REPLY_SIZE: maxBytes, HANDFAST_RUNTIME_SILENCE: silenceMs } =
      this.settings;
    switch (runtime.kind) {
      case 'a2a':
        return new A2aDriver({
          client: new A2aClient(client, runtime, maxBytes),
          idempotent: runtime.idempotent,
          silenceMs,
          headersFor: (task) => briefs.headers(task, hosted),
          messageFor: (task, message) => briefs.a2aMessage(task, message),
          contexts: briefs.contexts,
        });
      case 'webhook':
        return new WebhookDriver({ ...hosted, runtime }, briefs, client, maxBytes);
      case 'worker':
        return new WorkerDriver(hosted, briefs, this.presence);
    }
  }
}
