const WIDTH = 30;
const REDRAW_MS = 100;

/** A bar on standard error. It shows only on a terminal. */
export class Progress {
  private done = 0;
  private drawnAt = 0;

  constructor(
    private readonly label: string,
    private readonly total: number,
  ) {}

  advance(amount: number): void {
    this.done += amount;
    if (!process.stderr.isTTY || this.total === 0 || Date.now() - this.drawnAt < REDRAW_MS) return;
    this.drawnAt = Date.now();
    const share = Math.min(1, this.done / this.total);
    const bar = '#'.repeat(Math.floor(share * WIDTH)).padEnd(WIDTH, '-');
    process.stderr.write(`\r${this.label} [${bar}] ${Math.floor(share * 100)}%`);
  }

  end(): void {
    if (this.drawnAt > 0) process.stderr.write('\r\u001B[K');
  }
}
