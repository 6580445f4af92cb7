import { once } from 'node:events';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { type ErrorCode, HandfastError } from '@handfast/errors';
import type { Environment } from '@handfast/service';
import type { ServiceName } from './services.ts';

export interface ThreadPlan {
  names: ServiceName[];
  /** The name under which the whole process reports. */
  processName: string;
  /** Only one thread answers probes and scrapes. */
  isLead: boolean;
  /** Joins it to the other thread, if there is one, for that thread's metrics. */
  sibling?: MessagePort;
}

/**
 * No service starts until all have passed `claim`, so that none answers for another gateway.
 * Ingress waits for `listen`, so that nothing listens before calls can be served. On `drain`, the
 * calls in flight are answered, for which the services that end on `stop` are still needed.
 */
export type Order =
  | { step: 'claim' | 'start' | 'listen'; environment: Environment }
  | { step: 'drain' }
  | { step: 'stop' };

export type Report = { failure?: { code: ErrorCode; message: string } };

/** Tasks does about half of a call's work, so it gets a thread of its own, and a second core. */
function plansFor(names: ServiceName[]): ThreadPlan[] {
  const processName = names.length === 1 ? `handfast-${names.join()}` : 'handfast';
  const isShared = names.length === 1 || Number(process.env.HANDFAST_THREADS) === 1;
  if (isShared || !names.includes('tasks')) return [{ names, processName, isLead: true }];
  const others = names.filter((name) => name !== 'tasks');
  const { port1, port2 } = new MessageChannel();
  return [
    { names: others, processName, isLead: true, sibling: port1 },
    { names: ['tasks'], processName, isLead: false, sibling: port2 },
  ];
}

function endedEarly(): never {
  throw new Error('A thread of services ended without an answer.');
}

class ServiceThread {
  private readonly thread: Worker;
  private readonly ended: Promise<unknown>;

  constructor(plan: ThreadPlan) {
    this.thread = new Worker(new URL('../host-thread.js', import.meta.url), {
      workerData: plan,
      transferList: plan.sibling && [plan.sibling],
    });
    // An uncaught error there rejects this, and so ends the process as it would have here.
    this.ended = once(this.thread, 'exit');
  }

  async take(order: Exclude<Order, { step: 'stop' }>): Promise<void> {
    this.thread.postMessage(order);
    const answer = once(this.thread, 'message') as Promise<[Report]>;
    const [{ failure }] = await Promise.race([answer, this.ended.then(endedEarly)]);
    if (failure) throw new HandfastError(failure.code, failure.message);
  }

  async stop(): Promise<void> {
    this.thread.postMessage({ step: 'stop' } satisfies Order);
    await this.ended;
  }
}

/** Begins to load services at once, and starts them when it is given their settings. */
export class ServiceHost {
  private readonly threads: ServiceThread[];

  constructor(names: ServiceName[]) {
    this.threads = plansFor(names).map((plan) => new ServiceThread(plan));
  }

  async start(environment: Environment): Promise<{ stop(): Promise<void> }> {
    try {
      for (const step of ['claim', 'start', 'listen'] as const) {
        const order = { step, environment: { ...environment } };
        // Each thread must have answered before it is given another order.
        const answers = this.threads.map((thread) => thread.take(order));
        await Promise.allSettled(answers);
        await Promise.all(answers);
      }
    } catch (error) {
      await this.stop();
      throw error;
    }
    return { stop: () => this.stop() };
  }

  private async stop(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.take({ step: 'drain' })));
    await Promise.all(this.threads.map((thread) => thread.stop()));
  }
}
