import type { Part } from './callers.ts';

export interface Framework {
  name: string;
  /** Its program, in agents/. */
  file: string;
  /** What `--upstream` is given, after the origin. */
  upstream: string;
  /** What `--endpoint` is given, after the origin. */
  endpoint?: string;
  env?: Record<string, string>;
  /** What a caller sees while "You are Zoë." is streamed, if the framework streams. */
  pieces?: string[];
  /** Whether a send answers before the task has ended, even when it is asked to wait. */
  neverWaits?: boolean;
  /** Whether a failed task says nothing of the cause. */
  hidesErrors?: boolean;
  /** How it asks for the number of guests, and how it is told, if it can ask. */
  booking?: { question: object[]; answer: Part };
}

const WORDS = ['You ', 'are ', 'Zoë.'];

export const FRAMEWORKS: Framework[] = [
  {
    name: 'FastA2A',
    file: 'fasta2a_agent.py',
    upstream: '',
    neverWaits: true,
    hidesErrors: true,
    booking: { question: [{ text: 'For how many?' }], answer: { text: '4' } },
  },
  {
    name: 'Google ADK',
    file: 'adk.mjs',
    upstream: '',
    pieces: [...WORDS, 'You are Zoë.'],
    booking: {
      question: [
        {
          data: { id: 'ask-1', name: 'askGuests', args: { question: 'For how many?' } },
          metadata: { adk_type: 'function_call', adk_is_long_running: true },
        },
      ],
      answer: {
        data: { id: 'ask-1', name: 'askGuests', response: { guests: 4 } },
        metadata: { adk_type: 'function_response' },
      },
    },
  },
  {
    name: 'Mastra',
    file: 'mastra.mjs',
    upstream: '/api/.well-known/host/agent-card.json',
    env: { MASTRA_TELEMETRY_DISABLED: '1', MASTRA_OFFLINE: '1' },
    pieces: ['Generating response...', ...WORDS],
    booking: {
      question: [
        { text: 'For how many?' },
        { data: { suspendPayload: { toolName: 'askGuests' } } },
      ],
      answer: { data: { guests: 4 } },
    },
  },
  { name: 'Strands', file: 'strands.mjs', upstream: '', pieces: WORDS },
  {
    name: 'VoltAgent',
    file: 'voltagent.mjs',
    upstream: '/.well-known/host/agent-card.json',
    // It remembers a conversation only for a named user.
    endpoint: `/a2a/host?context=${encodeURIComponent('{"userId":"handfast"}')}`,
    pieces: ['You ', 'You are ', 'You are Zoë.'],
  },
];
