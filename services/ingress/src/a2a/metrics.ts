import { currentSpan, secondsHistogram } from '@handfast/telemetry';
import { Injectable } from '@nestjs/common';

@Injectable()
export class Metrics {
  private readonly requests = secondsHistogram(
    'a2a_request_duration',
    'A2A requests, by method and by task state or error reason.',
  );

  observeCall(method: string, outcome: string, startedAt: number): void {
    this.requests.record((performance.now() - startedAt) / 1000, { method, outcome });
    currentSpan()?.setAttributes({ 'rpc.method': method, 'handfast.outcome': outcome });
  }
}
