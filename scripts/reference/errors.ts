// Each declaration that is read here is also the type of its codes, so no other code can be given.
import { EXACT_PROBLEMS, OTHER_PROBLEM, PROBLEMS_BY_STATUS } from '@handfast/arpa';
import { type Reason, REASONS } from '@handfast/decision';
import { entry, page } from './page.ts';
import { describedIn, read } from './source.ts';

function codes(file: string, declaration: string): string[] {
  return describedIn(read(file), declaration).map(({ name, value, comment }) =>
    entry(name, comment, value.match(/(?<![\w-])-?\d+/g) ?? []),
  );
}

function refusals(declaration: string): string[] {
  return describedIn(read('libs/decision/src/decision.ts'), declaration).map(({ name, comment }) =>
    entry(name, `${REASONS[name as Reason]} ${comment}`),
  );
}

const endings = (declaration: string): string[] =>
  codes('services/tasks/src/tasks/end-reasons.ts', declaration);

function problems(): string[] {
  const codes = [
    ...Object.entries(PROBLEMS_BY_STATUS).map(([status, [code]]) => [status, code]),
    ['Otherwise', OTHER_PROBLEM[0]],
    ...Object.entries(EXACT_PROBLEMS).map(([ours, code]) => [`For \`${ours}\``, code]),
  ];
  return codes.map(([cause, code]) => `- ${cause}: \`${code}\``);
}

export function errorsPage(): string {
  return page(
    'Errors and reasons',
    'Match on a code, and show its message, which names the thing or the limit at fault.',

    '## Refused calls',
    `A refused send gets a task that is not stored, and other methods get an A2A error. The reason is in
\`metadata.reason\`, and \`metadata.record_id\` is for \`audit explain\`. An outage is never reported as
a refusal.`,
    '### No working token',
    `The task is \`AUTH_REQUIRED\`, and the error \`UNAUTHENTICATED\`. Where pairing would help,
\`metadata.pair\` says where.`,
    refusals('TOKEN_REASONS'),
    '### Not allowed',
    'The task is `REJECTED`, and the error `PERMISSION_DENIED`.',
    refusals('DENIAL_REASONS'),

    '## Ended tasks',
    `A task that the gateway ended has a \`metadata.reason\`. One from a partner's gateway is passed on.`,
    '`FAILED`, and not acted on, so the message may be sent anew:',
    endings('NotActedOn'),
    '`FAILED`, but the agent may have acted. Find out before you send again:',
    endings('PerhapsActedOn'),
    '`REJECTED`:',
    endings('Rejection'),
    "`CANCELED`, with a refusal's reason if access ended meanwhile, or with:",
    endings('Cancellation'),

    '## A2A errors',
    `The \`reason\` of the error's \`ErrorInfo\`, with its JSON-RPC code and HTTP status. Under JSON-RPC,
only -32000 and -32603 keep that status, and the rest come with 200.`,
    codes('libs/a2a/src/errors.ts', 'ERRORS'),

    '## The admin API',
    `The body is \`{error: {code, message, fields?}}\`. For a limit, \`fields\` has the \`limit\`, and where
known the \`count\` asked for and the \`setting\` that raises it. An agent's documents and pair URL
answer \`{error: CODE, message}\`, with \`unknown_agent\` for \`agent_not_found\`.`,
    codes('libs/errors/src/index.ts', 'ERROR_STATUS'),

    '## The registry',
    "Its public routes answer with ARPA's problem details, whose `code` follows the HTTP status or, where listed, the error:",
    problems(),

    '## DIDComm',
    `A refused envelope gets HTTP 400 and \`{ok: false, error: {code, message}}\`, with the reason for
[no working token](#no-working-token) or one of these:`,
    codes('services/ingress/src/callers/envelope.ts', 'EnvelopeCode'),

    '## Sign-in',
    'A failed OpenID Connect sign-in ends at `/console/sign-in?error=CODE`. Ingress logs the cause.',
    codes('services/ingress/src/sessions/sign-in.controller.ts', 'SignInFailure'),
  );
}
