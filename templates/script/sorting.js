// A click on a heading sorts by its column: up, then down, then as it was.

const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };

// Limits, averages and totals are no data.
const isData = (row) => !row.classList.contains("average");

// Where all the words of a column belong to one sequence, such as the months, each cell is valued by its place there.
function inOwnOrder(cells) {
  const words = cells.map((cell) => cell?.text?.toLowerCase());
  const orders = WORDS.orders.map((order) => order.map((word) => squeezed(word).toLowerCase()));
  const order = orders.find((each) => words.every((word) => word === undefined || each.includes(word)));
  return order ? cells.map((cell, at) => (words[at] === undefined ? cell : { value: order.indexOf(words[at]) })) : cells;
}

function compareCells(a = {}, b = {}, sign) {
  const [first, second] = [a, b].map((cell) => cell.value ?? cell.from);
  if (first !== undefined && second !== undefined) return sign * (first - second);
  // Whichever the direction, numbers come before words, and words before gaps.
  if (first !== undefined || second !== undefined) return first === undefined ? 1 : -1;
  if (!a.text || !b.text) return Number(!a.text) - Number(!b.text);
  return sign * (a.text.localeCompare(b.text, WORDS.locale, { numeric: true }) || (a.aside ?? 0) - (b.aside ?? 0));
}

// A date sorts as it is written in English, with its year first.
function sortingCell(row, column) {
  const english = readRow(inEnglish(row))[column];
  return /\d{4}-\d\d-\d\d/.test(english?.text ?? "") ? english : readRow(row)[column];
}

function sortedRows(rows, column, order) {
  if (order === "none") return rows;
  const sign = order === "ascending" ? 1 : -1;
  const cells = inOwnOrder(rows.filter(isData).map((row) => sortingCell(row, column)));
  const data = rows.filter(isData).map((row, at) => ({ row, cell: cells[at] }));
  data.sort((a, b) => compareCells(a.cell, b.cell, sign));
  return [...data.map(({ row }) => row), ...rows.filter((row) => !isData(row))];
}

function makeSortable(table) {
  const bodies = [...table.tBodies].map((body) => ({ body, rows: [...body.rows] }));
  const data = bodies.flatMap(({ rows }) => rows.filter(isData).map(readRow));
  if (data.length < 2) return;
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    if (!heading.textContent.trim() || data.every((row) => isEmpty(row[column]))) return;
    const button = element("button", { type: "button", title: say("sort") }, ...heading.childNodes);
    heading.append(button);
    button.onclick = () => {
      const order = NEXT_ORDER[heading.getAttribute("aria-sort") ?? "none"];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (order !== "none") heading.setAttribute("aria-sort", order);
      for (const { body, rows } of bodies) body.append(...sortedRows(rows, column, order));
    };
  });
}

for (const table of document.querySelectorAll(".table table")) {
  // A triangle of correlations, or rows under a shared head, only read in their own order.
  const hasOwnOrder = table.closest(".matrix, .covariances") || table.querySelector("tbody [rowspan], tbody th[colspan]");
  if (table.tHead && !hasOwnOrder) makeSortable(table);
}
