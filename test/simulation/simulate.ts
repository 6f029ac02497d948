// `npm run simulate [-- WORDS] [--write]`. See docs/error-rates.md.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { format, resolveConfig } from "prettier";
import { formatCount } from "@/lib/contracts/wording";
import { GROUPS, measure, MOST_MISSES } from "./measure";

const DOCUMENT = "docs/error-rates.md";
const RESULTS = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
const ROW = /^\| (.*?) +\|.*$/gm;
const [RUNS, RUNS_IN_DOUBT] = [2000, 20_000];
// Two standard errors under the limit, at 2,000 runs.
const DOUBTFUL = 0.05;
const COLUMNS = ["Case", "Docket", "Textbook", "Worse side", "No interval", "Width", "Runs"];

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const line = (cells) => `| ${cells.join(" | ")} |`;

function rowOf(name, { docket, textbook, worseSide, declined, width, runs }) {
  const missed = docket > MOST_MISSES ? `**${percent(docket)}**` : percent(docket);
  const shares = [textbook, worseSide, declined].map(percent);
  return line([name, missed, ...shares, width ? `${width.toFixed(2)}×` : "", formatCount(runs)]);
}

const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
const words = positionals.join(" ").toLowerCase();
const groups = GROUPS.map(({ title, textbook, cells }) => ({
  title,
  textbook,
  cells: Object.entries(cells).filter(([name]) => `${title} ${name}`.toLowerCase().includes(words)),
})).filter(({ cells }) => cells.length > 0);

if (groups.length === 0) {
  console.error(`No case has "${words}" in its name.`);
  process.exit(2);
}

let markdown = "";
const print = (text) => {
  console.log(text);
  markdown += `${text}\n`;
};

const [rows, overTheLimit] = [new Map(), []];
for (const { title, textbook, cells } of groups) {
  print(`\n### ${title}\n\nTextbook: ${textbook}\n`);
  print(`${line(COLUMNS)}\n${line(COLUMNS.map((_, index) => (index === 0 ? "---" : "--:")))}`);
  for (const [name, cell] of cells) {
    const first = measure(name, cell, RUNS);
    const result = first.docket > DOUBTFUL ? measure(name, cell, RUNS_IN_DOUBT) : first;
    rows.set(name, rowOf(name, result));
    print(rows.get(name));
    if (result.docket > MOST_MISSES) overTheLimit.push(name);
  }
}

if (values.write) {
  const before = readFileSync(DOCUMENT, "utf8");
  const text = words
    ? before.replace(ROW, (row, name) => rows.get(name) ?? row)
    : before.replace(RESULTS, () => `${markdown}\n`);
  writeFileSync(DOCUMENT, await format(text, { ...(await resolveConfig(DOCUMENT)), filepath: DOCUMENT }));
}
if (overTheLimit.length > 0) {
  console.error(`\nOver ${percent(MOST_MISSES)}:\n${overTheLimit.join("\n")}`);
  process.exitCode = 1;
}
