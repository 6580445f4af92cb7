/** Runs the jobs of one key one after another, and those of different keys side by side. */
export class Turns {
  private readonly lastInLine = new Map<string, Promise<void>>();

  take<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const result = this.lastInLine.get(key)?.then(job) ?? job();
    const leave = (): void => {
      if (this.lastInLine.get(key) === done) this.lastInLine.delete(key);
    };
    const done = result.then(leave, leave);
    this.lastInLine.set(key, done);
    return result;
  }
}
