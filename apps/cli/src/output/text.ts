/** Text of several lines, set in so that it cannot pass for the command's own words. */
export function indented(text: string): string[] {
  return text.split('\n').map((line) => `  ${line.replaceAll('\t', '  ')}`.trimEnd());
}

export function formatTime(time: string): string {
  return new Date(time).toISOString().replace(/T(.+)\.\d+Z$/, ' $1 UTC');
}
