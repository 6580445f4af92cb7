import { setTimeout as delay } from 'node:timers/promises';

/** Long enough for a busy machine, and shorter than the request window, which ends any wait. */
const PATIENCE_MS = 90_000;

/** Gives what `read` found, or nothing once patience has run out. */
export async function patiently<Found>(read: () => Found | Promise<Found>) {
  const deadline = performance.now() + PATIENCE_MS;
  do {
    const found = await read();
    if (found) return found;
    await delay(50);
  } while (performance.now() < deadline);
  return undefined;
}

/** For steps that set a scene or look at one, while the site may still be shaken. */
export async function retried<Result>(step: () => Promise<Result>) {
  let failure: unknown;
  const done = await patiently(() =>
    step().then(
      (result) => ({ result }),
      (error) => void (failure = error),
    ),
  );
  if (!done) throw failure;
  return done.result;
}

/** For what the run cannot go on without. */
export async function until<Found>(what: string, read: () => Found | Promise<Found>) {
  const found = await patiently(read);
  if (!found) throw new Error(`Gave up waiting until ${what}.`);
  return found;
}
