/**
 * Resolves at the first request to stop. Later ones are ignored: under `npm start` a Ctrl-C arrives
 * twice, from the terminal and from npm.
 */
export function stopRequested(): Promise<undefined> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(signal, () => resolve(undefined));
    }
  });
}
