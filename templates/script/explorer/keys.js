// The keys that move and zoom the explorer, and read its points.

const KEY_PIXELS = 40;

// The row that is so many places to the right of the chosen one. At first it is the one at an end, and at an end it stays.
function neighbour(explorer, step) {
  const order = explorer.rows.inOrderOf(explorer.across).filter((row) => row === explorer.chosen || !explorer.isFaded(row));
  if (explorer.chosen === null) return order.at(step > 0 ? 0 : -1) ?? null;
  return order[order.indexOf(explorer.chosen) + step] ?? explorer.chosen;
}

function followKeys(explorer) {
  const { view } = explorer;

  function pan(right, down) {
    view.pan(right * KEY_PIXELS, down * KEY_PIXELS);
    explorer.redraw();
  }

  function read(row) {
    explorer.choose(row, { centre: false });
    if (row !== null && !explorer.isFaded(row)) showTooltip(explorer, ...explorer.pixelOf(row));
  }

  const actions = {
    arrowleft: () => pan(1, 0),
    arrowright: () => pan(-1, 0),
    arrowup: () => pan(0, 1),
    arrowdown: () => pan(0, -1),
    "+": () => explorer.zoom(ZOOM_STEP),
    "=": () => explorer.zoom(ZOOM_STEP),
    "-": () => explorer.zoom(1 / ZOOM_STEP),
    enter: () => read(nearestRow(explorer, view.width / 2, view.height / 2, Infinity)),
    n: () => read(neighbour(explorer, 1)),
    p: () => read(neighbour(explorer, -1)),
    escape: () => read(null),
  };
  explorer.canvas.onkeydown = (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}
