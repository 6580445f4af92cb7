/** A holder of so small a part of the limit has room, while there are no more holders than this. */
const CRUMBS = 1_024;
/** Past the limit, a holder may have this many times what is left of the reserve. */
const GREED = 4;

/** What one request or task holds. */
export interface Holding {
  readonly amount: number;
  resize(amount: number): void;
  /** Whether it may keep what it has. One that is alone may, however large it is. */
  fits(times?: number): boolean;
}

/**
 * Divides a limit among holders, and refuses the heaviest first. One holder may reach the limit.
 * Past it lies a reserve of a quarter more, of which each may have the less, the less is left. These
 * are the dynamic thresholds of Choudhury and Hahne (1998), and they need no count of who may come.
 */
export class Shares {
  total = 0;
  private readonly held = new Map<string, number>();

  /** `partOf` gives how much of the limit a holder may have even when it is alone. */
  constructor(
    private readonly limit: number,
    private readonly partOf: (holder: string) => number = () => 1,
  ) {}

  hasRoom(holder: string): boolean {
    return this.allows(holder, 0, this.limit);
  }

  /** Counts whether or not there is room. Resize it to nothing to give it up. */
  hold(holder: string, initial = 0): Holding {
    const holding = {
      amount: 0,
      resize: (amount: number): void => {
        this.add(holder, amount - holding.amount);
        holding.amount = amount;
      },
      fits: (times = 1): boolean => this.allows(holder, holding.amount, this.limit * times),
    };
    holding.resize(initial);
    return holding;
  }

  private allows(holder: string, apartFrom: number, limit: number): boolean {
    const own = this.held.get(holder) ?? 0;
    if (own <= limit / CRUMBS && this.held.size <= CRUMBS) return true;
    const left = limit + limit / GREED - (this.total - apartFrom);
    return own - apartFrom < Math.min(GREED * left, limit * this.partOf(holder));
  }

  private add(holder: string, amount: number): void {
    const own = (this.held.get(holder) ?? 0) + amount;
    this.total += amount;
    if (own > 0) this.held.set(holder, own);
    else this.held.delete(holder);
  }
}
