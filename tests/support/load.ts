import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, rpc, type Target } from './rpc.ts';

/** Keeps calls in flight until it is stopped. Each has a text of its own. Without a rest it takes all the CPU. */
export function startLoad(target: Target, callers = 16, { restMs = 0 } = {}) {
  const answered: { text: string; task: any }[] = [];
  const failed: { text: string; error: any }[] = [];
  let running = true;
  const loops = Array.from({ length: callers }, async () => {
    while (running) {
      const text = `load ${crypto.randomUUID()}`;
      const answer = await rpc(target, 'SendMessage', { message: messageOf(text) }).catch(() => {});
      // The gateway is gone.
      if (!answer) return;
      if (answer.result) answered.push({ text, task: answer.result.task });
      else failed.push({ text, error: answer.error });
      if (restMs > 0) await delay(restMs);
    }
  });
  return {
    answered,
    failed,
    async stop() {
      running = false;
      await Promise.all(loops);
    },
  };
}
