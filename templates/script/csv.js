// Downloads a table as CSV. Each part of a cell gets a column of its own, so a column of numbers holds nothing else.
// It is the same in every language, since programs read it.

const CSV_PARTS = ["number", "value", "text", "description", "bound", "mark", "aside", "from", "to"];
const CSV_HEADINGS = { number: "Number", description: "Description" };
const CSV_ENDINGS = { text: "note", aside: "in brackets" };

function csvField(value) {
  if (value === undefined) return "";
  // Some programs read a very long run of digits as text.
  if (typeof value === "number") return Math.abs(value) < 1e15 ? String(value) : value.toExponential();
  // A spreadsheet would run text that starts like a formula.
  return `"${value.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

// The columns, each with its heading first, that one column of the table becomes.
function csvColumns(heading, cells) {
  const parts = CSV_PARTS.filter((part) => cells.some((cell) => cell[part] !== undefined));
  const main = parts.find((part) => part === "value" || part === "text");
  return parts.flatMap((part) => {
    const name = part === main ? heading : (CSV_HEADINGS[part] ?? `${heading}: ${CSV_ENDINGS[part] ?? part}`);
    // Percentages never share a column with other numbers.
    const fields = (inPercent) =>
      cells.map((cell) => ((cell.percent ?? []).includes(part) === inPercent ? cell[part] : undefined));
    const columns = [[name, ...fields(false)], [`${name} (%)`, ...fields(true)]];
    return columns.filter((column) => column.slice(1).some((field) => field !== undefined));
  });
}

function csvOf(table) {
  const headings = [...inEnglish(table.tHead.rows[0]).cells].map((cell) => squeezed(cell.textContent));
  const rows = [...table.rows].filter((row) => row.parentNode !== table.tHead).map(inEnglish).map(readRow);
  const columns = headings.flatMap((heading, column) => csvColumns(heading, rows.map((row) => row[column] ?? {})));
  const lines = (columns[0] ?? []).map((_, line) => columns.map((column) => csvField(column[line])).join(","));
  // Without the byte order mark, Excel does not read it as UTF-8.
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

for (const table of document.querySelectorAll(".table table")) {
  if (table.caption && table.tHead) addDownload(table.caption, "CSV", "text/csv", () => csvOf(table));
}
