import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { inject } from 'vitest';

/** Runs one statement on a connection of its own. */
export async function query(url: string, statement: string): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a new, empty database in the integration tests' Postgres. */
export async function createDatabase(): Promise<string> {
  const url = new URL(inject('postgresUrl'));
  const name = `test_${randomBytes(8).toString('hex')}`;
  await query(url.href, `create database ${name}`);
  url.pathname = name;
  return url.href;
}
