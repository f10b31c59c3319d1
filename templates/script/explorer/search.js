// Finds rows by name, however the name is typed, and lists them under the search box.

const MOST_LISTED = 100;
// Letters that Unicode does not take apart into a plain letter and an accent.
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ς: "σ" };

function folded(text) {
  return text
    .replace(/['‘’‚ʼʻ`´′"“”„]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^\x00-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/(\d),(?=\d{3}(?!\d))/g, "$1")
    .replace(/[\s\p{Pd}\p{Ps}\p{Pe}_,;:./、]+/gu, " ")
    .trim();
}

// Whether a name has the phrase's words in any order, and its numbers one after another, as a date has them.
// A number must be whole, unless it is still being typed.
function testFor(phrase) {
  const [words, numbers] = [phrase.match(/[^\d ]+/g) ?? [], phrase.match(/\d+/g) ?? []];
  const ending = /\d$/.test(phrase) ? "" : "(?!\\d)";
  const inOrder = new RegExp(numbers.length ? `(?:^|\\D)0*${numbers.join("\\D+0*")}${ending}` : "");
  return (name) => inOrder.test(name) && words.every((word) => name.includes(word));
}

class Search {
  constructor(explorer) {
    this.explorer = explorer;
  }

  // The matches of the strictest test that has any: those with the whole phrase first, and of them the shortest.
  matching(typed) {
    const [phrase, { labels }] = [folded(typed), this.explorer.rows];
    if (!phrase || !labels) return [];
    const names = (this.names ??= labels.map(folded));
    const tests = [
      (name, row) => labels[row] === typed,
      (name) => name === phrase,
      testFor(phrase),
      // The tail of a long code.
      (name) => /^\d+$/.test(phrase) && name.includes(phrase),
    ];
    const passed = tests.find((test) => names.some(test)) ?? (() => false);
    const rows = [...names.keys()].filter((row) => passed(names[row], row));
    const lacksPhrase = (row) => Number(!names[row].includes(phrase));
    return rows.sort((a, b) => lacksPhrase(a) - lacksPhrase(b) || names[a].length - names[b].length);
  }

  run() {
    const typed = control("search").value.trim();
    this.explorer.matches = this.matching(typed);
    control("status").textContent = typed ? this.summary(this.explorer.matches.length) : "";
    this.list();
  }

  list() {
    const { explorer } = this;
    const entry = (row) => rowEntry(explorer, row, explorer.rows.facts(row, explorer).join(" · "));
    control("matches").replaceChildren(...explorer.matches.slice(0, MOST_LISTED).map(entry));
  }

  summary(count) {
    const { count: drawn, total } = this.explorer.rows;
    const found = count > MOST_LISTED ? "many_matches" : "matches";
    if (drawn === total) return count ? say(found, { count, listed: MOST_LISTED }) : say("no_match");
    return count ? [say(found, { count, listed: MOST_LISTED }), say("sample_searched")].join(" ") : say("not_in_sample", { drawn, total });
  }
}
