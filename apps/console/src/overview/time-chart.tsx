import { type ReactNode, useState } from 'react';
import { Table } from '../parts/table.tsx';
import { Empty } from '../ui/states.tsx';
import { DAY_MS } from '../ui/words.ts';
import { DrawingPanel } from './drawing-panel.tsx';

export interface Series {
  label: string;
  colour: string;
  /** One for each time. Null where nothing was measured. */
  values: (number | null)[];
}

interface Props {
  title: string;
  /** Bars are stacked. */
  kind: 'bars' | 'lines';
  times: string[];
  series: Series[];
  format: (value: number) => string;
  empty: string;
}

const [HEIGHT, LEFT, TOP, BOTTOM] = [150, 48, 8, 128];

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const whenOf = (time: string): string =>
  `${DAY.format(new Date(time))}, ${CLOCK.format(new Date(time))}`;

/** The least round number that is no less than `value`, and whose half is whole. */
function ceilingOf(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 6, 8].find((times) => times * unit >= value) ?? 10) * unit;
}

function Plot({ title, kind, times, series, format, width }: Props & { width: number }): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const sumOf = (some: Series[], step: number): number =>
    some.reduce((sum, { values }) => sum + (values[step] ?? 0), 0);
  const heights =
    kind === 'bars'
      ? times.map((_, step) => sumOf(series, step))
      : series.flatMap(({ values }) => values);
  const top = ceilingOf(Math.max(...heights.map((value) => value ?? 0)));
  const band = (width - LEFT) / times.length;
  const x = (step: number): number => LEFT + (step + 0.5) * band;
  const y = (value: number): number => BOTTOM - (value / top) * (BOTTOM - TOP);
  const labelEvery = Math.ceil(times.length / (width < 420 ? 4 : 6));
  const axis = Date.parse(times.at(-1) ?? '') - Date.parse(times[0] ?? '') > DAY_MS ? DAY : CLOCK;

  function markOf({ values, colour }: Series, layer: number, step: number): ReactNode {
    const [value, before] = [values[step], values[step - 1]];
    if (!value) return null;
    if (kind === 'bars') {
      const base = sumOf(series.slice(0, layer), step);
      const height = Math.max(1, y(base) - y(base + value));
      return (
        <rect
          key={step}
          x={x(step) - band * 0.36}
          y={y(base) - height}
          width={band * 0.72}
          height={height}
          rx={1}
          fill={colour}
        />
      );
    }
    return (
      <g key={step}>
        {before && (
          <line
            x1={x(step - 1)}
            y1={y(before)}
            x2={x(step)}
            y2={y(value)}
            stroke={colour}
            strokeWidth={1.75}
          />
        )}
        <circle cx={x(step)} cy={y(value)} r={2.25} fill={colour} />
      </g>
    );
  }

  return (
    <>
      <div className="legend">
        {series.map(({ label, colour, values }) => (
          <span key={label}>
            <i style={{ background: colour }} />
            {label} {pointed !== undefined && <b>{cellOf(values[pointed], format)}</b>}
          </span>
        ))}
        {pointed !== undefined && <span>{whenOf(times[pointed] ?? '')}</span>}
      </div>
      <svg
        height={HEIGHT}
        role="img"
        aria-label={`${title}, as a chart. The table has the figures.`}
        onPointerLeave={() => setPointed(undefined)}
      >
        {[0, top / 2, top].map((value) => (
          <g key={value}>
            <line className="rule" x1={LEFT} x2={width} y1={y(value)} y2={y(value)} />
            <text x={LEFT - 8} y={y(value) + 4} textAnchor="end">
              {value === 0 ? 0 : format(value)}
            </text>
          </g>
        ))}
        {times.map((time, step) => (
          <g key={time}>
            {step % labelEvery === 1 && (
              <text x={x(step)} y={HEIGHT - 4} textAnchor="middle">
                {axis.format(new Date(time))}
              </text>
            )}
            <rect
              x={x(step) - band / 2}
              y={TOP}
              width={band}
              height={BOTTOM - TOP}
              fill={step === pointed ? 'var(--quiet-wash)' : 'transparent'}
              onPointerEnter={() => setPointed(step)}
            />
          </g>
        ))}
        {series.map((one, layer) => (
          <g key={one.label} pointerEvents="none">
            {times.map((_, step) => markOf(one, layer, step))}
          </g>
        ))}
      </svg>
    </>
  );
}

const cellOf = (value: number | null | undefined, format: Props['format']): string =>
  typeof value === 'number' ? format(value) : '–';

export function TimeChart(props: Props): ReactNode {
  const { title, times, series, format, empty } = props;
  return (
    <DrawingPanel
      title={title}
      instead={!series.some(({ values }) => values.some(Boolean)) && <Empty title={empty} />}
      table={
        <Table
          rows={[...times.entries()].reverse()}
          keyOf={([, time]) => time}
          columns={[
            { head: 'From', cell: ([, time]) => whenOf(time) },
            ...series.map(({ label, values }) => ({
              head: label,
              kind: 'end' as const,
              cell: ([step]: [number, string]) => cellOf(values[step], format),
            })),
          ]}
        />
      }
    >
      {(width) => <Plot {...props} width={width} />}
    </DrawingPanel>
  );
}
