import { Bus } from '@handfast/bus';
import { catchUpOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';

/** A change is done only when the gate knows of it. */
@Injectable()
export class Enforcement {
  constructor(private readonly bus: Bus) {}

  /** A change that `stops` calls also outwaits the allows that were given before it. */
  async confirm({ stops = false, advice = 'Give the command again.' } = {}): Promise<void> {
    await this.bus.call(catchUpOf('policy'), {}).catch((cause: unknown) => {
      const message =
        'The change is recorded, but the policy service has not confirmed that it is enforced. ' +
        advice;
      throw new HandfastError('not_yet_enforced', message, { cause });
    });
    if (stops) await awaitLapseOfAllows();
  }
}
