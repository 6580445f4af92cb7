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

/** Ingress waits for `listen`, so that nothing listens before calls can be served. */
export type Order = { step: 'start' | 'listen'; environment: Environment } | { step: 'stop' };

export type StartReport = { failure?: { code: ErrorCode; message: string } };

/** These hold calls in flight, and need the others until those calls are answered. */
const FRONT: ServiceName[] = ['ingress', 'tasks'];

/** In the order of stopping. The others get a thread of their own, and so a second core. */
function plansFor(names: ServiceName[]): ThreadPlan[] {
  const processName = names.length === 1 ? `handfast-${names.join()}` : 'handfast';
  const front = names.filter((name) => FRONT.includes(name));
  const back = names.filter((name) => !FRONT.includes(name));
  if (front.length === 0 || back.length === 0) return [{ names, processName, isLead: true }];
  const { port1, port2 } = new MessageChannel();
  return [
    { names: front, processName, isLead: true, sibling: port1 },
    { names: back, processName, isLead: false, sibling: port2 },
  ];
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

  async take(step: 'start' | 'listen', environment: Environment): Promise<void> {
    this.thread.postMessage({ step, environment: { ...environment } } satisfies Order);
    const [{ failure }] = (await once(this.thread, 'message')) as [StartReport];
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
      for (const step of ['start', 'listen'] as const)
        await Promise.all(this.threads.map((thread) => thread.take(step, environment)));
    } catch (error) {
      await this.stop();
      throw error;
    }
    return { stop: () => this.stop() };
  }

  private async stop(): Promise<void> {
    for (const thread of this.threads) await thread.stop();
  }
}
