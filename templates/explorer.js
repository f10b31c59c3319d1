// Adds sorting, downloads and the explorer to a report that is complete without them.
// Users' text only ever goes through textContent or fillText.
"use strict";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function addDownload(heading, kind, type, content) {
  const title = heading.textContent.trim();
  const button = element("button", { type: "button", className: "save", textContent: `↓ ${kind}` });
  button.setAttribute("aria-label", `Download as ${kind}: ${title}`);
  button.onclick = () => {
    const href = URL.createObjectURL(new Blob([content()], { type }));
    const stem = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    element("a", { href, download: `${stem}.${kind.toLowerCase()}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10000);
  };
  heading.append(button);
}

// Tables

const textOf = (cell) => (cell ? cell.textContent.trim().replace(/\s+/g, " ") : "");
const holdsNumbers = (cell) => cell?.tagName === "TD" && !cell.classList.contains("text");
const plainNumber = (text) => text.replaceAll("−", "-").replaceAll(",", "");

function csvField(cell) {
  const text = textOf(cell);
  if (holdsNumbers(cell) && /^-?[\d.]+(e-?\d+)?%?$/.test(plainNumber(text))) return plainNumber(text);
  // A spreadsheet would run text that starts like a formula.
  const quoted = `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  return quoted + ",".repeat(cell.colSpan - 1);
}

function sortKey(cell) {
  const text = plainNumber(textOf(cell));
  const number = parseFloat(text.replace(/^[<>]/, "")) * (/bn$/.test(text) ? 1e9 : /tn$/.test(text) ? 1e12 : 1);
  return holdsNumbers(cell) && !Number.isNaN(number) ? number : textOf(cell);
}

function compare(a, b) {
  if (typeof a !== typeof b) return typeof a === "number" ? 1 : -1;
  return typeof a === "number" ? a - b : a.localeCompare(b, undefined, { numeric: true });
}

function makeSortable(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    if (!textOf(header) || original[0]?.cells[column]?.classList.contains("bar")) return;
    const button = element("button", { type: "button" });
    button.append(...header.childNodes);
    header.append(button);
    button.onclick = () => {
      const order = { null: "ascending", ascending: "descending" }[header.getAttribute("aria-sort")];
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      const rows = [...original];
      if (order) {
        header.setAttribute("aria-sort", order);
        const sign = order === "ascending" ? 1 : -1;
        rows.sort((a, b) => sign * compare(sortKey(a.cells[column]), sortKey(b.cells[column])));
      }
      body.append(...rows);
    };
  });
}

for (const table of document.querySelectorAll(".table table")) {
  const lines = () => [...table.rows].map((row) => [...row.cells].map(csvField).join(",") + "\r\n");
  addDownload(table.caption, "CSV", "text/csv", () => "\ufeff" + lines().join(""));
  // A triangle of correlations only reads in its own order.
  if (!table.closest(".matrix, .covariances")) makeSortable(table);
}

// Figures

for (const svg of document.querySelectorAll("figure > svg")) {
  addDownload(svg.previousElementSibling, "SVG", "image/svg+xml", () => {
    const copy = svg.cloneNode(true);
    const style = document.createElementNS(svg.namespaceURI, "style");
    style.textContent = document.getElementById("fonts").textContent + "text { font-kerning: none }";
    copy.prepend(style);
    return new XMLSerializer().serializeToString(copy);
  });
}

// Explorer

const regular = (corners, turn, radii = [1]) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = turn + (2 * Math.PI * i) / corners;
    return [Math.sin(angle) * radii[i % radii.length], -Math.cos(angle) * radii[i % radii.length]];
  });
const SHAPES = {
  o: regular(14, 0),
  s: regular(4, Math.PI / 4, [1.25]),
  "^": regular(3, 0, [1.35]),
  D: regular(4, 0, [1.25]),
  v: regular(3, Math.PI, [1.35]),
  P: regular(8, 0, [1.5, 0.55]),
  X: regular(8, Math.PI / 4, [1.5, 0.55]),
  "*": regular(10, 0, [1.5, 0.65]),
  ".": regular(8, 0, [0.7]),
};

function drawMarker(pen, marker, x, y, size) {
  pen.beginPath();
  for (const [dx, dy] of SHAPES[marker]) pen.lineTo(x + dx * size, y + dy * size);
  pen.fill();
}

function startExplorer(root) {
  const control = (name) => document.getElementById(`explorer-${name}`);
  const data = JSON.parse(control("data").textContent);
  const scores = data.components.map(({ steps, unit }) => Float64Array.from(steps, (step) => step * unit));
  const count = scores[0].length;
  const searchable = data.labels?.map((label) => label.toLowerCase());
  const theme = (name) => getComputedStyle(root).getPropertyValue(`--${name}`);
  const canvas = root.querySelector(".stage canvas");
  const pen = canvas.getContext("2d");
  const view = { zoom: 1, x: 0, y: 0, scale: 1, width: 0, height: 0 };
  let across, up, extent, group, matches = [], drag = null, pending = false;

  const left = (value) => view.width / 2 + (value - view.x) * view.scale;
  const top = (value) => view.height / 2 - (value - view.y) * view.scale;
  const rounded = (value) => Number(value.toPrecision(3)).toString().replace("-", "−");

  function reset() {
    [across, up] = [scores[control("x").value], scores[control("y").value]];
    extent = [across, up].map((values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ]);
    [view.x, view.y] = extent.map(([low, high]) => (low + high) / 2);
    view.zoom = 1;
    redraw();
  }

  function recolour() {
    group = data.groups[control("group").value];
    control("legend").replaceChildren(
      ...(group?.series ?? []).map(({ name, color, marker }) => {
        const swatch = element("canvas", { width: 24, height: 24, ariaHidden: "true" });
        drawMarker(Object.assign(swatch.getContext("2d"), { fillStyle: color }), marker, 12, 12, 8);
        const entry = element("span");
        entry.append(swatch, name);
        return entry;
      }),
    );
    redraw();
  }

  function redraw() {
    control("tip").hidden = true;
    if (!pending) requestAnimationFrame(draw);
    pending = true;
  }

  function draw() {
    pending = false;
    [view.width, view.height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px Inter, sans-serif";
    // One scale for both axes, so that distances are true.
    const [wide, tall] = extent.map(([low, high]) => high - low || 1e-300);
    view.scale = 0.84 * view.zoom * Math.min(view.width / wide, view.height / tall);
    canvas.classList.toggle("zoomed", view.zoom > 1);
    canvas.dataset.zoom = view.zoom;
    drawGrid();
    const visible = drawPoints();
    const taken = [];
    for (const row of (matches.length ? matches : data.highlighted).slice(0, 200)) {
      Object.assign(pen, { strokeStyle: theme("ink"), lineWidth: 1.5 }).beginPath();
      pen.arc(left(across[row]), top(up[row]), 8, 0, 2 * Math.PI);
      pen.stroke();
      drawLabel(data.labels[row], left(across[row]), top(up[row]), taken, "ink");
    }
    if (control("arrows").checked) drawArrows(taken);
    if (data.labels && visible.length <= 60 && !matches.length) {
      for (const row of visible.filter((row) => !data.highlighted.includes(row))) {
        drawLabel(data.labels[row], left(across[row]), top(up[row]), taken, "muted");
      }
    }
  }

  function drawGrid() {
    const rough = 90 / view.scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    const ticks = (centre, length) => {
      const first = Math.ceil((centre - length / 2 / view.scale) / step);
      return Array.from({ length: length / view.scale / step + 1 }, (_, i) => Number(((first + i) * step).toPrecision(8)));
    };
    const line = (tick, ...box) => Object.assign(pen, { fillStyle: theme(tick ? "faint" : "rule") }).fillRect(...box);
    const text = (...what) => Object.assign(pen, { fillStyle: theme("muted") }).fillText(...what);
    for (const tick of ticks(view.x, view.width)) line(tick, left(tick), 0, 1, view.height);
    for (const tick of ticks(view.y, view.height)) line(tick, 0, top(tick), view.width, 1);
    const [xTitle, yTitle] = ["x", "y"].map((axis) => data.components[control(axis).value].title);
    for (const tick of ticks(view.x, view.width)) text(tick, left(tick) + 3, view.height - 5);
    for (const tick of ticks(view.y, view.height)) if (top(tick) > 36 && top(tick) < view.height - 20) text(tick, 4, top(tick) - 3);
    text(`↑ ${yTitle}`, 6, 16);
    text(`${xTitle} →`, view.width - pen.measureText(`${xTitle} →`).width - 6, view.height - 22);
  }

  function drawPoints() {
    const visible = [];
    for (let row = 0; row < count; row++) {
      const [x, y] = [left(across[row]), top(up[row])];
      if (x >= 0 && x <= view.width && y >= 0 && y <= view.height) visible.push(row);
    }
    const crowded = visible.length > 3000;
    pen.globalAlpha = crowded ? 0.45 : 0.85;
    (group?.series ?? [{ color: theme("accent"), marker: "o" }]).forEach(({ color, marker }, member) => {
      pen.fillStyle = color;
      for (const row of visible) {
        if (group && group.members.charCodeAt(row) - 48 !== member) continue;
        // Shapes cannot be told apart in a crowd, and squares are far quicker.
        if (crowded) pen.fillRect(left(across[row]) - 1, top(up[row]) - 1, 2, 2);
        else drawMarker(pen, marker, left(across[row]), top(up[row]), visible.length > 400 ? 2.6 : 4);
      }
    });
    pen.globalAlpha = 1;
    return visible;
  }

  function drawArrows(taken) {
    const arrows = data.arrows
      .map(({ name, tip }) => ({ name, x: tip[control("x").value], y: tip[control("y").value] }))
      .sort((a, b) => Math.hypot(b.x, b.y) - Math.hypot(a.x, a.y))
      .slice(0, 15);
    const stretch = (0.4 * view.zoom * Math.min(view.width, view.height)) / Math.hypot(arrows[0].x, arrows[0].y);
    for (const arrow of arrows) {
      const [x, y] = [left(0) + arrow.x * stretch, top(0) - arrow.y * stretch];
      const angle = Math.atan2(-arrow.y, arrow.x);
      Object.assign(pen, { strokeStyle: theme("ink"), lineWidth: 1.2 }).beginPath();
      pen.moveTo(left(0), top(0));
      pen.lineTo(x, y);
      for (const side of [-0.4, 0.4]) {
        pen.moveTo(x, y);
        pen.lineTo(x - 7 * Math.cos(angle + side), y - 7 * Math.sin(angle + side));
      }
      pen.stroke();
      drawLabel(arrow.name, x, y, taken, "ink");
    }
  }

  // Takes the first free side of the point, and gives up if there is none.
  function drawLabel(label, x, y, taken, colour) {
    const text = label.length > 32 ? `${label.slice(0, 31)}…` : label;
    const width = pen.measureText(text).width;
    const spot = [[x + 10, y + 4], [x - 10 - width, y + 4], [x - width / 2, y - 11], [x - width / 2, y + 20]].find(
      ([a, b]) =>
        a > 0 && a + width < view.width && b > 12 && b < view.height &&
        !taken.some(([c, d, other]) => a < c + other + 3 && c < a + width + 3 && Math.abs(b - d) < 13),
    );
    if (!spot) return;
    taken.push([...spot, width]);
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round", fillStyle: theme(colour) });
    pen.strokeText(text, ...spot);
    pen.fillText(text, ...spot);
  }

  function describe(row) {
    const shown = ["x", "y"].map((axis) => control(axis).value);
    return [
      data.labels?.[row],
      group?.series[group.members.charCodeAt(row) - 48].name,
      shown.map((index) => `${data.components[index].name} ${rounded(scores[index][row])}`).join(", "),
    ].filter(Boolean);
  }

  function showNearest({ offsetX: x, offsetY: y }) {
    let [nearest, least] = [-1, 24 ** 2];
    for (let row = 0; row < count; row++) {
      const distance = (left(across[row]) - x) ** 2 + (top(up[row]) - y) ** 2;
      if (distance < least) [nearest, least] = [row, distance];
    }
    const tip = control("tip");
    tip.hidden = nearest < 0;
    if (tip.hidden) return;
    tip.textContent = describe(nearest).join("\n");
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(x + 14, view.width - tip.offsetWidth))}px`;
    tip.style.top = `${y > view.height / 2 ? y - tip.offsetHeight - 12 : y + 16}px`;
  }

  function search() {
    const wanted = control("search").value.trim().toLowerCase();
    const status = control("status");
    matches = wanted ? searchable.flatMap((label, row) => (label.includes(wanted) ? [row] : [])) : [];
    matches.sort((a, b) => searchable[a].length - searchable[b].length);
    const found = matches.slice(0, 3).map((row) => describe(row).join(", "));
    const sample = count < data.total ? `${status.dataset.sample} ${count.toLocaleString("en")} / ${data.total.toLocaleString("en")}.` : "";
    const result = matches.length ? `${status.dataset.matches} ${matches.length}. ${found.join("; ")}` : status.dataset.none;
    status.textContent = `${wanted ? result : ""} ${sample}`.trim();
    if (matches.length && view.zoom > 1) [view.x, view.y] = [across[matches[0]], up[matches[0]]];
    redraw();
  }

  // Keeps the point under (x, y) where it is.
  function zoom(factor, x = view.width / 2, y = view.height / 2) {
    const change = Math.min(Math.max(view.zoom * factor, 0.5), 1000) / view.zoom;
    view.zoom *= change;
    pan((view.width / 2 - x) * (1 - 1 / change), (view.height / 2 - y) * (1 - 1 / change));
    view.scale *= change;
  }

  function pan(dx, dy) {
    view.x -= dx / view.scale;
    view.y += dy / view.scale;
    redraw();
  }

  for (const [axis, first] of [["x", 0], ["y", 1]]) {
    data.components.forEach(({ title }, index) => control(axis).add(new Option(title, index, false, index === first)));
    control(axis).onchange = () => (reset(), search());
  }
  data.groups.forEach(({ name }, index) => control("group").add(new Option(name, index, false, index === 0)));
  control("group").onchange = recolour;
  control("search").oninput = search;
  control("arrows").onchange = redraw;
  control("in").onclick = () => zoom(1.6);
  control("out").onclick = () => zoom(1 / 1.6);
  control("reset").onclick = reset;
  canvas.ondblclick = (event) => zoom(2, event.offsetX, event.offsetY);
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.offsetX, event.offsetY);
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = [event.offsetX, event.offsetY];
    showNearest(event);
  };
  canvas.onpointermove = (event) => {
    if (!drag) return showNearest(event);
    const [dx, dy] = [event.offsetX - drag[0], event.offsetY - drag[1]];
    // A finger wobbles during a tap.
    if (Math.hypot(dx, dy) < 4) return;
    drag = [event.offsetX, event.offsetY];
    pan(dx, dy);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (drag = null);
  canvas.onmouseleave = () => (control("tip").hidden = true);
  canvas.onkeydown = (event) => {
    const move = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] }[event.key];
    const factor = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 }[event.key];
    if (event.ctrlKey || event.metaKey || !(move || factor)) return;
    event.preventDefault();
    if (move) pan(...move);
    else zoom(factor);
  };

  root.hidden = false;
  reset();
  recolour();
  search();
  new ResizeObserver(redraw).observe(canvas);
  document.fonts.ready.then(redraw);
}

if (document.getElementById("explorer")) startExplorer(document.getElementById("explorer"));
