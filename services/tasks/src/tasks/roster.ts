/**
 * A set for what every call joins and soon leaves. A `Set` that churns leaves a chain of old tables
 * behind, through which V8 takes each member for long-lived, along with all that it refers to.
 */
export class Roster<Member> {
  private readonly seats = new Set<{ member?: Member }>();

  /** Gives the function that removes it. */
  add(member: Member): () => void {
    const seat: { member?: Member } = { member };
    this.seats.add(seat);
    return () => {
      this.seats.delete(seat);
      seat.member = undefined;
    };
  }

  list(): Member[] {
    return Array.from(this.seats, ({ member }) => member as Member);
  }
}
