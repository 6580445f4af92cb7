const PAGE_SIZE = 1_024;

/**
 * Decisions that came without their inputs, and for which no erasure record has come yet. A whole
 * year may be erased at once, so each takes four bytes: its line, at its position in policy's log.
 */
export class MissingInputs {
  private readonly pages = new Map<number, Uint32Array>();

  add(position: number, line: number): void {
    const key = Math.floor(position / PAGE_SIZE);
    const page = this.pages.get(key) ?? new Uint32Array(PAGE_SIZE);
    this.pages.set(key, page);
    page[position % PAGE_SIZE] = line;
  }

  accountFor(positions: number[]): void {
    for (const position of positions) {
      const page = this.pages.get(Math.floor(position / PAGE_SIZE));
      if (page) page[position % PAGE_SIZE] = 0;
    }
  }

  firstLine(): number | undefined {
    for (const page of this.pages.values()) {
      const line = page.find((number) => number > 0);
      if (line) return line;
    }
    return undefined;
  }
}
