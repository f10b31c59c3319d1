// The text around the map: what its directions mean, the rows at their ends, and the row that is chosen.

function rowEntry(explorer, row, facts) {
  const name = element("bdi", {}, explorer.rows.labels[row]);
  const button = element("button", { type: "button", className: "row", value: row }, name, " ", element("small", {}, facts));
  button.onclick = () => explorer.choose(row);
  return element("li", {}, button);
}

function showCues({ across, up }) {
  const cues = { left: across.ends[0], right: across.ends[1], down: up.ends[0], up: up.ends[1] };
  for (const [side, text] of Object.entries(cues)) control(`cue-${side}`).textContent = text && say(side, { text });
}

function showEnds(explorer) {
  const { rows, across, up } = explorer;
  if (!rows.labels) return;
  const count = Math.min(rows.listed, Math.floor(rows.count / 2));
  const lists = [...new Set([across, up])].flatMap((axis) => {
    const order = rows.inOrderOf(axis);
    return Object.entries({ highest: order.slice(-count).reverse(), lowest: order.slice(0, count) }).map(([end, found]) => {
      const title = element("p", {}, element("strong", {}, say(end, { name: axis.name })));
      return element("div", {}, title, element("ol", {}, ...found.map((row) => rowEntry(explorer, row, written(axis.scores[row], 3)))));
    });
  });
  control("ends").replaceChildren(...lists);
}

const listOf = (texts, className = "") => element("ul", { className }, ...texts.map((text) => element("li", {}, text)));

function scoreWithReasons(reasons, row, axis) {
  const [score, values] = [axis.scores[row], reasons?.behind(row, axis) ?? []];
  const key = !values.length ? "score_only" : score > axis.mean ? "put_high" : "put_low";
  return element("div", {}, element("p", {}, say(key, { name: axis.name, score: written(score, 3) })), listOf(values));
}

// An anonymous report has no `reasons`, and tells only where a point is.
function showChosen(explorer) {
  const { rows, chosen: row } = explorer;
  for (const button of document.querySelectorAll("#explorer button.row")) button.setAttribute("aria-current", Number(button.value) === row);
  if (row === null) return control("chosen").replaceChildren();
  const [{ reasons }, axes] = [rows, [...new Set([explorer.across, explorer.up])]];
  const levels = reasons ? [...rows.colourings.map((colouring) => colouring.describe(row)), ...reasons.levels(row)] : [];
  const close = element("button", { type: "button" }, say("let_go"));
  close.onclick = () => {
    explorer.choose(null);
    explorer.canvas.focus({ preventScroll: true });
  };
  control("chosen").replaceChildren(
    close,
    element("p", {}, element("strong", {}, element("bdi", {}, rows.labels?.[row] ?? say("unnamed")))),
    listOf(levels.filter(Boolean), "levels"),
    element("div", { className: "reasons" }, ...axes.map((axis) => scoreWithReasons(reasons, row, axis))),
    element("small", {}, reasons?.shortfall(row, axes) ?? ""),
  );
}
