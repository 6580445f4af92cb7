import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

/** HTTP/1.1 lets a client send requests without waiting for answers, and Node takes any number. */
const MAX_PIPELINED = 32;

interface Use {
  /** Requests that have not been answered in full. */
  open: number;
  /** The ends of those among them that were admitted. */
  ends: Set<() => void>;
}

/**
 * Bounds the sockets that no share accounts for: idle, still sending headers, or refused. Past the
 * limit the oldest is closed, so a newcomer always gets in.
 */
export class Sockets {
  private readonly uses = new Map<Socket, Use>();
  private readonly spare = new Set<Socket>();

  constructor(
    server: Server,
    private readonly maxSpare: number,
  ) {
    server.on('connection', (socket) => this.add(socket));
    server.prependListener('request', ({ socket }, response) => {
      const use = this.uses.get(socket);
      if (!use || (use.open += 1) > MAX_PIPELINED) socket.destroy();
      else response.once('close', () => (use.open -= 1));
    });
  }

  /** Calls `end` once the response is over. Node tells a pipelined one nothing if its socket closes. */
  occupy(response: ServerResponse, end: () => void): void {
    const { socket } = response.req;
    const ends = this.uses.get(socket)?.ends;
    if (!ends || socket.destroyed) return end();
    this.spare.delete(socket);
    ends.add(end);
    response.once('close', () => {
      ends.delete(end);
      end();
      if (ends.size === 0 && !socket.destroyed) this.setAside(socket);
    });
  }

  private add(socket: Socket): void {
    const use: Use = { open: 0, ends: new Set() };
    this.uses.set(socket, use);
    this.setAside(socket);
    socket.once('close', () => {
      this.uses.delete(socket);
      this.spare.delete(socket);
      for (const end of use.ends) end();
    });
  }

  private setAside(socket: Socket): void {
    this.spare.add(socket);
    if (this.spare.size <= this.maxSpare) return;
    const [oldest = socket] = this.spare;
    this.spare.delete(oldest);
    oldest.destroy();
  }
}
