import type { Serializer } from '@nestjs/microservices';

/** A list whose items are JSON text already, and so need not be encoded twice. */
export class JsonList {
  constructor(readonly items: string[]) {}
}

/** Writes Nest's own packet, with a `JsonList` as its request `data` or its `response`. */
export const serializer = {
  serialize(packet: object): { data: string } {
    const members = Object.entries(packet).flatMap(([name, value]) => {
      if (value instanceof JsonList) return `"${name}":[${value.items.join()}]`;
      return value === undefined ? [] : `"${name}":${JSON.stringify(value)}`;
    });
    return { data: `{${members.join()}}` };
  },
} satisfies Serializer;
