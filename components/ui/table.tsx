import clsx from "clsx";
import type { ReactNode } from "react";

type Props = {
  caption: string;
  columns: string[];
  /** How many columns, from the right, hold figures. */
  figures?: number;
  rows: ReactNode[][];
};

const MOST_COLUMNS_ON_A_PHONE = 3;

export function Table({ caption, columns, figures = 0, rows }: Props): ReactNode {
  const cell = (index: number): string =>
    clsx(
      "px-3 py-2.5 first:ps-5 last:pe-5 print:px-2",
      index >= columns.length - figures
        ? "text-end whitespace-nowrap tabular-nums print:whitespace-normal"
        : "text-start",
    );
  return (
    <div role="group" aria-label={caption} tabIndex={0} className="relative overflow-x-auto print:overflow-visible">
      <table className={clsx("w-full", columns.length > MOST_COLUMNS_ON_A_PHONE && "stacked-on-phones")}>
        <caption className="sr-only">{caption}</caption>
        <thead className="text-muted text-xs">
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" className={clsx(cell(index), "font-medium")}>
                {column || <span className="sr-only">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={rowIndex} className="break-inside-avoid border-t">
              {row.map((content, index) => (
                <td key={index} data-column={columns[index]} className={cell(index)}>
                  {content}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
