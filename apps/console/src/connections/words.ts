export const NAMES_HINT =
  'Put commas or spaces between them, and "quotes" round a name with a space.';

/** A name that is signed wrongly matches nothing, so whatever people part names with parts them. */
export const namesOf = (text = ''): string[] =>
  [...text.matchAll(/["“]([^"“”]*)["”]|[^\s,;"“”]+/g)].flatMap(
    ([bare, quoted]) => (quoted ?? bare).trim() || [],
  );

/** What `namesOf` reads back. */
export const textOfNames = (names: string[]): string =>
  names.map((name) => (/[\s,;]/.test(name) ? `"${name}"` : name)).join(', ');
