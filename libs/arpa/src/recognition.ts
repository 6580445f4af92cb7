import { z } from 'zod';

export const RecognitionState = z.object({
  record_id: z.string(),
  status: z.enum(['active', 'withdrawn']),
  effective_until: z.string().nullable(),
});
export type RecognitionState = z.infer<typeof RecognitionState>;

export function checkRecognition(
  { status, effective_until: until }: Omit<RecognitionState, 'record_id'>,
  time: string,
): 'recognition_active' | 'recognition_withdrawn' | 'recognition_expired' {
  if (status !== 'active') return 'recognition_withdrawn';
  return !until || Date.parse(time) < Date.parse(until)
    ? 'recognition_active'
    : 'recognition_expired';
}

/** The host of a did:web, a URL or a bare name, without its port, as a registry id spells it. */
export function domainOf(text: string): string | undefined {
  const named = /^did:/i.test(text)
    ? /^did:web:([^:]+)/i
        .exec(text)?.[1]
        ?.replace(/%3a/gi, ':')
        .replace(/%5b(.*)%5d/i, '[$1]')
    : text;
  const host =
    named && URL.parse(/^https?:\/\//i.test(named) ? named : `https://${named}`)?.hostname;
  const domain = host?.replace(/\.$/, '').replace(/[[\]:_]/g, '-');
  return domain && /^[a-z0-9.-]{1,253}$/.test(domain) ? domain : undefined;
}
