// Reads a table's cell, as the filters print it, into its parts.
//
//   −4.91 bn         { value: -4910000000 }        0.61*        { value: 0.61, mark: "*" }
//   −0.73 to −0.21   { from: -0.73, to: -0.21 }    <0.1%        { value: 0.1, bound: "<", percent: ["value"] }
//   Yes (0.98)       { text: "Yes", aside: 0.98 }  –            {}
//
// A cell in another language is first put into English notation, so that it gives the same parts.

const NUMBER = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: bn| tn)?`;
const SINGLE = new RegExp(String.raw`^(?:p )?(?:= |([<>≤≥]) ?)?(${NUMBER})(%?) ?([*†‡]*)$`);
const RANGE = new RegExp(String.raw`^[[(]?[<>]?(${NUMBER})%?(?: to |–|, )[<>]?(${NUMBER})(%?)[\])]?$`);
const WITH_BRACKETS = /^(.+) [[(](.+)[\])]$/;
const POWERS = { bn: 9, tn: 12 };
const GAP = "–";

// Cells are squeezed before they are read, so every kind of space is a plain one.
const literally = (text) => text.replace(/\s/g, " ").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
// A pattern from one of the page's forms, which has {} for each number.
const patternOf = (form, number) => new RegExp(form.split("{}").map(literally).join(`(${number})`), "g");

const ENGLISH_NOTATION = { decimal: ".", group: ",", billions: "{} bn", trillions: "{} tn", percent: "{}%", range: "{} to {}" };

// The replacements that take a text in this notation to plain English numbers.
function changesFrom({ decimal, group, billions, trillions, percent, range }) {
  const grouped = new RegExp(String.raw`(?<!\d|${literally(decimal)})[1-9]\d{0,2}(?:${literally(group)}\d{3})+(?!\d)`, "g");
  return [
    [grouped, (digits) => digits.replace(/\D/g, "")],
    [patternOf(`${decimal}{}`, String.raw`\d`), ".$1"],
    [patternOf(billions, NUMBER), "$1 bn"],
    [patternOf(trillions, NUMBER), "$1 tn"],
    [patternOf(percent, NUMBER), "$1%"],
    [patternOf(range, `[<>]?${NUMBER}%?`), "$1 to $2"],
  ];
}

const [FROM_PAGE, FROM_ENGLISH] = [NOTATION, ENGLISH_NOTATION].map(changesFrom);

// A page in another language carries its tables in English too. This pairs each of its rows with the English one.
const ENGLISH_ROWS = new Map();
const englishTables = JSON.parse(document.getElementById("english")?.textContent ?? "[]");
const ownTables = document.querySelectorAll("table");
englishTables.forEach((html, at) => {
  const { rows } = new DOMParser().parseFromString(html, "text/html").querySelector("table");
  if (ownTables.length === englishTables.length && rows.length === ownTables[at].rows.length) {
    [...ownTables[at].rows].forEach((row, place) => ENGLISH_ROWS.set(row, rows[place]));
  }
});
const inEnglish = (row) => ENGLISH_ROWS.get(row) ?? row;

function toNumber(text) {
  const [digits, word] = text.split(" ");
  return Number(word ? `${digits}e${POWERS[word]}` : digits);
}

function readFigures(text, changes) {
  if (text === "" || text === GAP) return {};
  const plain = changes.reduce((sofar, change) => sofar.replace(...change), text.replaceAll("−", "-"));
  const single = plain.match(SINGLE);
  if (single) {
    const [, bound, number, percent, mark] = single;
    return { value: toNumber(number), bound, mark: mark || undefined, percent: percent ? ["value"] : [] };
  }
  const range = plain.match(RANGE);
  if (range) return { from: toNumber(range[1]), to: toNumber(range[2]), percent: range[3] ? ["from", "to"] : [] };
  const [, main, inBrackets] = text.match(WITH_BRACKETS) ?? [];
  const { value, from, to, percent } = readFigures(inBrackets ?? "", changes);
  if (value === undefined && from === undefined) return { text };
  const before = readFigures(main, changes);
  const bracketed = percent.map((part) => (part === "value" ? "aside" : part));
  return { ...before, aside: value, from, to, percent: [...(before.percent ?? []), ...bracketed] };
}

// Small print before a name is its number, and after it, its description.
function readName(cell) {
  const copy = cell.cloneNode(true);
  const parts = {};
  for (const small of copy.querySelectorAll("small")) {
    const text = squeezed(small.textContent);
    if (/^\d+$/.test(text) && squeezed(copy.textContent).startsWith(text)) parts.number = Number(text);
    else parts.description = text;
    small.remove();
  }
  return { ...parts, text: squeezed(copy.textContent) || undefined };
}

function readCell(cell) {
  if (cell.tagName === "TH") return readName(cell);
  const text = squeezed(cell.textContent);
  if (cell.classList.contains("text")) return { text: text || undefined };
  const parts = readFigures(text, cell.ownerDocument === document ? FROM_PAGE : FROM_ENGLISH);
  return "value" in cell.dataset ? { ...parts, value: Number(cell.dataset.value), bound: undefined } : parts;
}

// One entry for each column, so a cell that spans several is followed by empty ones.
function readRow(row) {
  return [...row.cells].flatMap((cell) => [readCell(cell), ...Array(cell.colSpan - 1).fill({})]);
}

const isEmpty = (parts) => Object.values(parts ?? {}).every((part) => part === undefined);
