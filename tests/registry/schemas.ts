import { listVectors, readVector } from '@handfast/testing/vectors';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

const ajv = addFormats(new Ajv2020({ strict: false, allErrors: true }));
const ids = new Map<string, string>();

for (const path of ['arpa/schemas', 'arpa/schemas/common'].flatMap((one) => listVectors(one))) {
  const schema = readVector(path);
  // The schema's own list lacks most of the types that the specification names.
  if (path.endsWith('/event.schema.json')) {
    const states = 'activated updated restricted suspended quarantined compromised revoked retired';
    const { event_type: type } = schema.properties;
    type.enum = [...new Set([...type.enum, ...states.split(' ').map((one) => `agent.${one}`)])];
  }
  ajv.addSchema(schema);
  ids.set(path.replace(/.*\/|\.schema\.json/g, ''), schema.$id);
}

/** How a value departs from one of ARPA's own schemas. */
export function faultsOf(name: string, value: unknown) {
  const validate = ajv.getSchema(ids.get(name.replaceAll('_', '-'))!)!;
  return validate(value)
    ? []
    : validate.errors!.map(({ instancePath, message }) => `${name}${instancePath} ${message}`);
}
