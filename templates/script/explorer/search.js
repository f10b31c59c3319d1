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
    .replace(/[\s\p{Pd}_]+/gu, " ")
    .trim();
}

class Search {
  constructor(explorer) {
    this.explorer = explorer;
  }

  // Names with every word that was typed: those with the whole phrase first, and of them the shortest.
  matching(typed) {
    const phrase = folded(typed);
    if (!phrase) return [];
    const names = (this.names ??= this.explorer.rows.labels.map(folded));
    const words = phrase.split(" ");
    const rows = names.flatMap((name, row) => (words.every((word) => name.includes(word)) ? [row] : []));
    const lacksPhrase = (row) => Number(!names[row].includes(phrase));
    return rows.sort((a, b) => lacksPhrase(a) - lacksPhrase(b) || names[a].length - names[b].length);
  }

  run() {
    const { explorer } = this;
    const typed = control("search").value.trim();
    explorer.matches = this.matching(typed);
    control("status").textContent = typed ? this.summary(explorer.matches.length) : "";
    control("matches").replaceChildren(...explorer.matches.slice(0, MOST_LISTED).map((row) => this.entry(row)));
    this.choose(explorer.matches.includes(explorer.found) && typed === this.typed ? explorer.found : explorer.matches[0]);
    this.typed = typed;
  }

  summary(count) {
    const { count: drawn, total } = this.explorer.rows;
    const found = count > MOST_LISTED ? "many_matches" : count > 1 ? "matches" : "one_match";
    if (drawn === total) return count ? say(found, { count, listed: MOST_LISTED }) : say("no_match");
    return count ? `${say(found, { count, listed: MOST_LISTED })} ${say("sample_searched")}` : say("not_in_sample", { drawn, total });
  }

  entry(row) {
    const { rows } = this.explorer;
    const facts = element("small", {}, rows.facts(row, this.explorer).join(" · "));
    const button = element("button", { type: "button", value: row }, element("bdi", {}, rows.labels[row]), " ", facts);
    button.onclick = () => this.choose(row);
    return element("li", {}, button);
  }

  choose(row) {
    for (const button of control("matches").querySelectorAll("button")) {
      button.setAttribute("aria-current", Number(button.value) === row);
    }
    this.explorer.find(row ?? null);
  }
}
