import { expect, it } from 'vitest';
import { didSpeltAs } from './spellings.ts';

const DID = 'did:web:127.0.0.1%3A18110:id:helpdesk';

it.each([
  ['helpdesk@127.0.0.1:18110', DID],
  ['Helpdesk@Example.COM', 'did:web:example.com:id:helpdesk'],
  [`http://127.0.0.1:18110/pair?peer=${encodeURIComponent(DID)}`, DID],
  ['helpdesk', undefined],
  [DID, undefined],
  ['https://example.com/card.json?peer=1', undefined],
])('reads %s', (typed, did) => expect(didSpeltAs(typed)).toBe(did));
