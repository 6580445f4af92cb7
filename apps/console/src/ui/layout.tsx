import { Fragment, type ReactNode, useEffect } from 'react';
import mark from './mark.svg';

export function useTitle(title: string): void {
  useEffect(() => {
    const before = document.title;
    document.title = `${title} · Handfast`;
    return () => void (document.title = before);
  }, [title]);
}

export function Brand(): ReactNode {
  return (
    <div className="brand">
      <img src={mark} alt="" width={26} height={26} />
      Handfast
    </div>
  );
}

interface SoloProps {
  title: string;
  lead?: ReactNode;
  small?: boolean;
  children: ReactNode;
}

/** A page with no navigation around it. */
export function Solo({ title, lead, small, children }: SoloProps): ReactNode {
  useTitle(title);
  return (
    <main className="solo" data-small={small}>
      <Brand />
      <div>
        <h1>{title}</h1>
        {lead && <p className="dim">{lead}</p>}
      </div>
      {children}
    </main>
  );
}

interface PanelProps {
  title?: ReactNode;
  actions?: ReactNode;
  /** For a table, which runs to the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, actions, flush, children }: PanelProps): ReactNode {
  return (
    <section className="panel">
      {title && (
        <header>
          <h2>{title}</h2>
          {actions}
        </header>
      )}
      {flush ? children : <div className="panel-body">{children}</div>}
    </section>
  );
}

/** Labelled values. One that is empty is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Disclosure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary>{label}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
