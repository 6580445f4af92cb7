import { BUS_SERVICES } from '@handfast/contracts';

export const roleOf = (name: string): string => `handfast_${name}`;

const OWNER = roleOf('migrate');
const RIGHTS = 'select, insert, update, delete, truncate';

function login(role: string, password: string): string {
  return `do $$ begin
  create role ${role};
exception when duplicate_object then null;
end $$;
alter role ${role} login password '${password.replaceAll("'", "''")}';
do $$ begin
  execute format('grant connect, temporary on database %I to ${role}', current_database());
end $$;`;
}

/** No service owns a table, so none can drop the triggers that keep its log append-only. */
export function rolesScript(passwordOf: (role: string) => string): string {
  const services = BUS_SERVICES.map((schema) => {
    const role = roleOf(schema);
    return `${login(role, passwordOf(role))}
create schema if not exists ${schema} authorization ${OWNER};
grant usage on schema ${schema} to ${role};
alter default privileges for role ${OWNER} in schema ${schema} grant ${RIGHTS} on tables to ${role};
alter default privileges for role ${OWNER} in schema ${schema} grant usage on sequences to ${role};`;
  });
  return `-- Run this in Handfast's database, as its owner with CREATEROLE. It is safe to repeat.
begin;

${login(OWNER, passwordOf(OWNER))}
grant ${OWNER} to current_user;
do $$ begin
  execute format('grant create on database %I to ${OWNER}', current_database());
end $$;

${services.join('\n\n')}

commit;
`;
}
