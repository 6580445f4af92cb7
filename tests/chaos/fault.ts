import type { Harm } from './compare.ts';
import type { Load } from './load.ts';
import type { Random } from './random.ts';
import type { Site } from './site.ts';

export interface Scene {
  site: Site;
  load: Load;
  random: Random;
  /** The agent that is called. */
  callee: string;
}

interface Inflicted {
  /** When the time to resume starts to run. A fault that takes nothing away has no such moment. */
  since?: number;
  /** Puts back what the fault took away. Service must resume before that. */
  mend?(): unknown;
  harm?: Harm;
  /** A figure that only this fault has. */
  note?: string;
}

export interface Fault {
  name: string;
  inflict(scene: Scene): Promise<Inflicted>;
}
