const WIDTH = 30;
const REDRAW_MS = 100;
const LOG_LINE_MS = 5_000;

/**
 * A bar on standard error, or a count if there is no `total`. It shows only on a terminal, unless
 * lines are wanted `inLogs`.
 */
export class Progress {
  private done = 0;
  private drawnAt = 0;
  private loggedAt = Date.now();

  constructor(
    private readonly label: string,
    private readonly total: number | undefined,
    private readonly options: { inLogs?: boolean } = {},
  ) {}

  advance(amount: number): void {
    this.done += amount;
    if (!process.stderr.isTTY) return this.log();
    if (this.total === 0 || Date.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = Date.now();
    if (this.total === undefined) return void process.stderr.write(`\r${this.count()}\u001B[K`);
    const share = Math.min(1, this.done / this.total);
    const bar = '#'.repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, '-');
    process.stderr.write(`\r${this.label} [${bar}] ${Math.floor(share * 100)}%`);
  }

  end(): void {
    if (this.drawnAt > 0) process.stderr.write('\r\u001B[K');
  }

  private log(): void {
    if (!this.options.inLogs || Date.now() - this.loggedAt < LOG_LINE_MS) return;
    this.loggedAt = Date.now();
    process.stderr.write(`${this.count()}\n`);
  }

  private count(): string {
    return `${this.label}: ${this.done}${this.total === undefined ? '' : ` of ${this.total}`}`;
  }
}
