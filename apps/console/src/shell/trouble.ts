interface Status {
  down: string[];
  sealing: string | null;
  vault: string | null;
}

/** The worst trouble is the title. The text has the others too, since one may be its cause. */
export function troubleIn({
  down,
  sealing,
  vault,
}: Status): { title: string; text: string } | undefined {
  const away = down.length > 0 && `Not answering: ${down.join(', ')}`;
  const of = (
    title: string,
    ...texts: (string | null | false)[]
  ): { title: string; text: string } => ({
    title,
    text: [...texts, vault].filter(Boolean).join(' '),
  });
  if (sealing) return of('The ledger is not sealing', sealing, away && `${away}.`);
  if (away) return of(away, 'Some calls and pages will fail until the gateway is whole again.');
  return vault ? of('Vault cannot be used') : undefined;
}
