// What the other scripts share. They add to a report that is complete without them, and report.html.j2 joins them.
// Users' text only ever goes through textContent or fillText.
"use strict";

const WORDS = JSON.parse(document.getElementById("words").textContent);

const NOTATION = WORDS.notation;
const PLURALS = new Intl.PluralRules(WORDS.locale);

// A number in English notation, with the marks that the rest of the page has.
const inNotation = (number) => number.replace(/[.,]/g, (mark) => (mark === "." ? NOTATION.decimal : NOTATION.group));

function textsFor(count) {
  const [, texts] = WORDS.plurals.find(([example]) => PLURALS.select(example) === PLURALS.select(count)) ?? WORDS.plurals.at(-1);
  return texts;
}

// A text from words/page.j2, with its {places} filled in.
function say(key, fillings = {}) {
  const shown = (filling) => (typeof filling === "number" ? inNotation(filling.toLocaleString("en")) : filling);
  return (WORDS.texts[key] ?? textsFor(fillings.count)[key]).replace(/\{(\w+)\}/g, (place, name) => shown(fillings[name]) ?? place);
}

const squeezed = (text) => text.trim().replace(/\s+/g, " ");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Adds a button to a title, which may be empty. `content` is called on each click.
function addDownload(heading, kind, type, content) {
  const title = squeezed(heading.textContent) || squeezed(heading.closest("section")?.querySelector("h2")?.textContent ?? kind);
  const button = element("button", { type: "button", className: "save" }, say("download_button", { kind }));
  button.setAttribute("aria-label", say("download", { kind, title }));
  button.onclick = () => {
    const href = URL.createObjectURL(new Blob([content()], { type }));
    const stem = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    element("a", { href, download: `${stem}.${kind.toLowerCase()}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10000);
  };
  heading.append(button);
}

document.documentElement.classList.add("scripted");
