import type { ServerResponse } from 'node:http';
import type { Holding } from '@handfast/batch';
import type { HandfastError } from '@handfast/errors';
import { isStranger, type Limit, type Stock } from './stock.ts';

const [REQUESTS, SIZE] = ['HANDFAST_MAX_OPEN_REQUESTS', 'HANDFAST_MAX_OPEN_SIZE'] as const;
/** A stranger's body up to this size displaces slower ones. A larger one gives way itself. */
const SMALL_BODY_BYTES = 256 * 1024;
/** Replies that cannot be refused may take a holder to this many times its share. */
const OWED = 1.5;
/** Work that takes longer is waiting for another host, and is no load. */
const LONGEST_TURN_MS = 1_000;

/** One public request, from its headers until its reply has left, and what it holds meanwhile. */
export class Visit {
  isOver = false;
  private readonly held: Partial<Record<Limit, Holding>> = {};
  private readonly listeners: (() => void)[] = [];
  private leaveTurn: (() => void) | undefined;
  private stopAwaitingReader: (() => void) | undefined;

  /** Throws `unavailable` if the holder has no room. */
  constructor(
    private readonly stock: Stock,
    public holder: string,
    readonly response: ServerResponse,
  ) {
    this.moveTo(holder);
  }

  /** Puts the request down to another holder, once its sender is known. */
  moveTo(holder: string): void {
    this.stock.assertRoom(holder, REQUESTS);
    this.stock.assertRoom(holder, SIZE);
    this.endTurn();
    this.holder = holder;
    this.hold(REQUESTS, 1);
    this.hold(SIZE, this.held[SIZE]?.amount ?? 0);
  }

  /** Counts the body so far, and gives the refusal if there is no room for it. */
  receive(bytes: number): HandfastError | undefined {
    const holding = this.hold(SIZE, bytes);
    if (bytes === 0 || holding.fits()) return undefined;
    if (isStranger(this.holder) && bytes <= SMALL_BODY_BYTES)
      this.stock.displace(this.holder, SIZE, () => holding.fits());
    return holding.fits() ? undefined : this.stock.refusalAt(SIZE);
  }

  /** While the request waits for its client, `cutOff` may be called to make room. */
  awaitClient(cutOff: () => void): () => void {
    return this.stock.awaitClient(this.holder, cutOff);
  }

  /** Waits behind the holder's other work. The turn lasts until the reply, or `endTurn`. */
  async takeTurn(bytes = this.held[SIZE]?.amount): Promise<void> {
    const leave = await this.stock.pace.turn(this.holder, bytes);
    if (this.isOver) return leave();
    const lapse = setTimeout(leave, LONGEST_TURN_MS);
    this.leaveTurn = () => {
      clearTimeout(lapse);
      leave();
    };
  }

  endTurn(): void {
    this.leaveTurn?.();
    this.leaveTurn = undefined;
  }

  reserveStream(): void {
    this.stock.assertRoom(this.holder, 'HANDFAST_MAX_STREAMS');
    this.hold('HANDFAST_MAX_STREAMS', 1);
  }

  /** An open stream no longer counts as a request. */
  beginStream(): void {
    this.endTurn();
    this.hold(REQUESTS, 0);
  }

  /** Counts the body until `work` is over. That keeps it in memory even if the client leaves. */
  async during<Result>(work: Promise<Result>): Promise<Result> {
    const body = this.held[SIZE];
    const kept = this.stock.shares[SIZE].hold(this.holder, body?.amount);
    body?.resize(0);
    return work.finally(() => kept.resize(0));
  }

  /** For the reply to a read, which the caller can ask for again. */
  assertRoomFor(replyBytes: number): void {
    if (!this.hold(SIZE, replyBytes).fits()) throw this.stock.refusalAt(SIZE);
  }

  /** Counts what the client has yet to take. Room is made at the cost of the holder's slowest. */
  owe(bytes: number): void {
    const holding = this.hold(SIZE, bytes);
    if (holding.amount === 0) {
      this.stopAwaitingReader?.();
      this.stopAwaitingReader = undefined;
      return;
    }
    this.stock.displace(this.holder, SIZE, () => this.isOver || holding.fits(OWED));
    if (this.isOver) return;
    this.stopAwaitingReader ??= this.awaitClient(() => {
      this.end();
      this.response.req.socket.destroy();
    });
  }

  /** For a visit that is not over yet. */
  onEnd(listener: () => void): void {
    this.listeners.push(listener);
  }

  end(): void {
    this.isOver = true;
    for (const listener of this.listeners.splice(0)) listener();
    this.endTurn();
    this.stopAwaitingReader?.();
    for (const holding of Object.values(this.held)) holding.resize(0);
  }

  private hold(limit: Limit, amount: number): Holding {
    this.held[limit]?.resize(0);
    return (this.held[limit] = this.stock.shares[limit].hold(
      this.holder,
      this.isOver ? 0 : amount,
    ));
  }
}
