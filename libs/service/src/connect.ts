import { Bus, connectionOptions } from '@handfast/bus';
import { HandfastError, messageOf } from '@handfast/errors';

/** For `catch`: says which setting led to a server that could not be used. */
export function cannotUse(server: string, setting: string): (cause: unknown) => never {
  return (cause) => {
    if (cause instanceof HandfastError) throw cause;
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    throw new HandfastError('cannot_start', `Cannot use ${server} at ${setting}: ${reason}.`, {
      cause,
    });
  };
}

export function connectBus(natsUrl: string, service: string): Promise<Bus> {
  return Bus.connect(connectionOptions(natsUrl, service), service).catch(
    cannotUse('NATS', 'NATS_URL'),
  );
}
