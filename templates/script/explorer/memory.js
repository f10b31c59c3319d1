// Keeps the reader's choices when they leave and come back.
// A browser would refill the menus by itself, late and without an event, so the template turns that off.

const REMEMBERED = { x: "value", y: "value", group: "value", search: "value", arrows: "checked" };

function rememberChoices() {
  const choices = Object.entries(REMEMBERED).map(([name, property]) => [name, control(name)[property]]);
  try {
    history.replaceState({ explorer: Object.fromEntries(choices) }, "");
  } catch {
    // Some viewers forbid it, and the explorer then starts afresh.
  }
}

function recallChoices() {
  for (const [name, choice] of Object.entries(history.state?.explorer ?? {})) {
    // The report may have been built anew, with fewer options.
    const isOffered = !control(name).options || choice < control(name).options.length;
    if (isOffered) control(name)[REMEMBERED[name]] = choice;
  }
}
