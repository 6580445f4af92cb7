import { specify } from '@handfast/testing/deciders';
import { it } from 'vitest';
import { engineDecider } from './engine-version.ts';

const given = specify(engineDecider);
const first = { handfast: '1.0.0', cedar: '4.0.0' };

it('records the versions at the first start, and not at a restart', () => {
  given().when(first).gives({ type: 'EngineChanged', data: first }).when(first).givesNothing();
});

it.each([{ handfast: '1.1.0' }, { cedar: '4.1.0' }])('records %o, and its rollback', (change) => {
  const next = { ...first, ...change };
  given(first).when(next).gives({ data: next }).when(first).gives({ data: first });
});
