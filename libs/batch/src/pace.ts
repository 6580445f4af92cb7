/** This many bytes cost about as much time as one small call does. */
const CALL_BYTES = 16 * 1024;
/** The calls' worth of work that may be in hand at once: enough for full batches, or a short queue. */
const WINDOW = { alone: 256, inCompany: 12 };
/** How long a quiet caller is expected back. */
const COMPANY_MS = 10_000;
/** In company, work that is larger than the window is followed by a rest so many times as long. */
const REST = 2;

interface Lane {
  inHand: number;
  waiting: { weight: number; begin: () => void }[];
}

/**
 * Keeps one caller from filling the queues that all share. Each has a lane, in which its excess
 * waits, in order. Whoever has nothing in hand waits for nothing.
 */
export class Pace {
  private readonly lanes = new Map<string, Lane>();
  /** The last two callers to come with little. At least one is not the caller who asks. */
  private quiet: { caller: string; at: number }[] = [];

  /** Nobody is slowed for the sake of a stranger. */
  constructor(private readonly isStranger: (caller: string) => boolean) {}

  /** Resolves to the function that ends the turn. End it before waiting for anything slow. */
  turn(caller: string, bytes = 0): Promise<() => void> {
    const weight = 1 + Math.floor(bytes / CALL_BYTES);
    if (weight <= WINDOW.inCompany) this.see(caller);
    const lane = this.lanes.get(caller) ?? { inHand: 0, waiting: [] };
    this.lanes.set(caller, lane);
    return new Promise((resolve) => {
      lane.waiting.push({ weight, begin: () => resolve(this.begin(caller, lane, weight)) });
      this.advance(caller, lane);
    });
  }

  /** Notes a caller whose work is too slight to need a turn. */
  see(caller: string): void {
    if (this.lanes.has(caller) || this.isStranger(caller)) return;
    const others = this.quiet.filter((seen) => seen.caller !== caller).slice(0, 1);
    this.quiet = [{ caller, at: performance.now() }, ...others];
  }

  private hasCompany(caller: string): boolean {
    const since = performance.now() - COMPANY_MS;
    return this.quiet.some((seen) => seen.caller !== caller && seen.at > since);
  }

  private advance(caller: string, lane: Lane): void {
    const share = WINDOW.alone / this.lanes.size;
    const window = this.hasCompany(caller) ? Math.min(WINDOW.inCompany, share) : share;
    while (lane.waiting[0] && (lane.inHand === 0 || lane.inHand + lane.waiting[0].weight <= window))
      lane.waiting.shift()?.begin();
    if (lane.inHand === 0) this.lanes.delete(caller);
  }

  private begin(caller: string, lane: Lane, weight: number): () => void {
    const began = performance.now();
    let isOver = false;
    lane.inHand += weight;
    const leave = (): void => {
      lane.inHand -= weight;
      this.advance(caller, lane);
    };
    return () => {
      if (isOver) return;
      isOver = true;
      // One large value holds a thread or a commit for long, and no window can cut it smaller.
      if (weight > WINDOW.inCompany && this.hasCompany(caller))
        setTimeout(leave, Math.min(COMPANY_MS, REST * (performance.now() - began)));
      else leave();
    };
  }
}
