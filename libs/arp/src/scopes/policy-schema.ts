const text = { type: 'String' };
const texts = { type: 'Set', element: text };
const long = { type: 'Long' };
const record = (attributes: object): object => ({ type: 'Record', attributes });

/** What a rule sees of a plain message, as a Cedar JSON schema. It is published, not enforced. */
export const POLICY_SCHEMA: object = {
  '': {
    entityTypes: {
      Agent: { shape: record({ connection_id: text, owner_did: text }) },
      Principal: {},
    },
    actions: {
      relay_to_principal: {
        appliesTo: {
          principalTypes: ['Agent'],
          resourceTypes: ['Principal'],
          context: record({
            // `call.data` is left out: its shape is the caller's, and a schema cannot say so.
            call: record({
              text,
              mediaTypes: texts,
              kinds: texts,
              fields: texts,
              structured: { type: 'Boolean' },
              size: long,
            }),
            callee: text,
            time: record({ unix: long, hour: long, weekday: text }),
          }),
        },
      },
    },
  },
};
