import type pg from 'pg';

/**
 * Whatever the server, database or role has been given, these decide how values are written and
 * read, which rows a query finds, and what a transaction sees of others.
 */
const MEANING = {
  client_encoding: 'UTF8',
  DateStyle: 'ISO, MDY',
  IntervalStyle: 'postgres',
  TimeZone: 'UTC',
  bytea_output: 'hex',
  extra_float_digits: '1',
  standard_conforming_strings: 'on',
  array_nulls: 'on',
  transform_null_equals: 'off',
  gin_fuzzy_search_limit: '0',
  default_transaction_isolation: 'read committed',
  lock_timeout: '0',
};

export type SessionSettings = Record<string, string | number>;

export async function applySettings(client: pg.ClientBase, own: SessionSettings): Promise<void> {
  await client.query('select set_config(key, value, false) from json_each_text($1)', [
    JSON.stringify({ ...MEANING, ...own }),
  ]);
}
