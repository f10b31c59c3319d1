// What the other scripts share. They add to a report that is complete without them, and report.html.j2 joins them.
// Users' text only ever goes through textContent or fillText.
"use strict";

const WORDS = JSON.parse(document.getElementById("words").textContent);

const LANGUAGE = document.documentElement.lang || undefined;

// A text from words/page.j2, with its {places} filled in.
function say(key, fillings = {}) {
  return WORDS[key].replace(/\{(\w+)\}/g, (place, name) => (fillings[name] ?? WORDS.nouns[name])?.toLocaleString(LANGUAGE) ?? place);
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
