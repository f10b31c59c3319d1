// Paints the explorer's canvas once, from its present state.

class Painting {
  // With more rows in view than these, names, full-size markers and shapes give way in turn.
  static MOST_NAMED = 60;
  static MOST_LARGE = 400;
  static MOST_SHAPED = 3000;
  static MOST_RINGED = 200;
  static GRID_PIXELS = 55;
  static FADED = "#e4e7eb";

  constructor(explorer) {
    const { canvas, view } = explorer;
    view.measure();
    [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px Inter, sans-serif";
    Object.assign(this, { explorer, view, pen, labels: new Labels(pen, view), style: getComputedStyle(canvas) });
  }

  colour(name) {
    return this.style.getPropertyValue(`--${name}`);
  }

  paint() {
    const { explorer } = this;
    const inView = explorer.colouring.paintingOrder.filter((row) => explorer.shows(row));
    const clear = inView.filter((row) => !explorer.isFaded(row));
    const marked = [explorer.chosen ?? [], explorer.matches.length ? explorer.matches : explorer.rows.highlighted].flat();
    const ringed = [...new Set(marked)].filter((row) => explorer.shows(row)).slice(0, Painting.MOST_RINGED);
    this.grid();
    this.points(inView.filter((row) => explorer.isFaded(row)), clear);
    this.axisTitles();
    const tips = this.arrows();
    this.rings(ringed);
    this.labels.keepClearOf(clear.map((row) => explorer.pixelOf(row)));
    this.names(ringed, "ink", true);
    for (const { name, tip, angle } of tips) this.labels.beyond(this.labels.shortened(name), tip, angle, this.colour("ink"));
    if (clear.length <= Painting.MOST_NAMED && !explorer.matches.length) {
      this.names(clear.filter((row) => !ringed.includes(row)).sort((a, b) => a - b), "muted", false);
    }
  }

  ticks(centre, pixels) {
    const rough = Painting.GRID_PIXELS / this.view.scale;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough || factor === 10);
    const span = pixels / this.view.scale;
    const first = Math.ceil((centre - span / 2) / step);
    return Array.from({ length: span / step + 1 }, (_, index) => (first + index) * step);
  }

  grid() {
    const { pen, view } = this;
    // A browser that darkens pages would show through a clear canvas.
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, view.width, view.height);
    const [xTicks, yTicks] = [this.ticks(view.x, view.width), this.ticks(view.y, view.height)];
    const line = (tick, ...box) => {
      pen.fillStyle = this.colour(tick ? "faint" : "rule");
      pen.fillRect(...box);
    };
    for (const tick of xTicks) line(tick, view.left(tick), 0, 1, view.height);
    for (const tick of yTicks) line(tick, 0, view.top(tick), view.width, 1);
    for (const tick of xTicks) {
      const [text, left] = [written(tick, 12), view.left(tick) + 3];
      if (this.labels.isFree(left, view.height - 5, pen.measureText(text).width)) this.labels.write(text, left, view.height - 5, this.colour("muted"));
    }
    // The corners belong to the other axis and to the title.
    for (const tick of yTicks.filter((tick) => view.top(tick) > 36 && view.top(tick) < view.height - 20)) {
      this.labels.write(written(tick, 12), 4, view.top(tick) - 3, this.colour("muted"));
    }
  }

  axisTitles() {
    const [across, up] = [say("right", { text: this.explorer.across.title }), say("up", { text: this.explorer.up.title })];
    const left = this.view.width - this.pen.measureText(across).width - 6;
    this.labels.write(up, 6, 16, this.colour("ink"));
    this.labels.write(across, left, this.view.height - 22, this.colour("ink"));
  }

  // Faded rows turn one solid pale grey, since thousands of see-through ones would add up to their full colour.
  points(faded, clear) {
    const { series, members } = this.explorer.colouring;
    this.markers(faded, (row) => ({ ...series[members[row]], color: Painting.FADED }), 1);
    this.markers(clear, (row) => series[members[row]], faded.length ? 1 : clear.length > Painting.MOST_SHAPED ? 0.55 : 0.85);
  }

  markers(rows, lookOf, opacity) {
    const { explorer, pen } = this;
    const size = rows.length > Painting.MOST_LARGE ? 2.6 : 4;
    pen.globalAlpha = opacity;
    for (const row of rows) {
      const [look, [left, top]] = [lookOf(row), explorer.pixelOf(row)];
      pen.fillStyle = look.color;
      // Shapes cannot be told apart in a crowd, and squares are far quicker.
      if (rows.length > Painting.MOST_SHAPED) pen.fillRect(left - 1, top - 1, 2, 2);
      else drawMarker(pen, look, left, top, size);
    }
    pen.globalAlpha = 1;
  }

  rings(rows) {
    for (const row of rows) {
      Object.assign(this.pen, { strokeStyle: this.colour("ink"), lineWidth: row === this.explorer.chosen ? 2.5 : 1.2 });
      this.pen.beginPath();
      this.pen.arc(...this.explorer.pixelOf(row), 8, 0, 2 * Math.PI);
      this.pen.stroke();
    }
  }

  // Rows that share a spot get one label, which counts the others.
  names(rows, colour, needed) {
    const { explorer } = this;
    if (!explorer.rows.labels) return;
    const told = new Set();
    for (const row of rows) {
      if (told.has(row)) continue;
      const others = explorer.sharingSpotWith(row);
      for (const other of others) told.add(other);
      const name = this.labels.shortened(explorer.rows.labels[row]);
      const text = others.length ? say("and_more", { names: name, count: others.length }) : name;
      this.labels.beside(text, explorer.pixelOf(row), this.colour(colour), needed);
    }
  }

  // Draws them, and returns the tips that are in view.
  arrows() {
    const { explorer, pen, view } = this;
    const hub = [view.left(explorer.across.mean), view.top(explorer.up.mean)];
    Object.assign(pen, { strokeStyle: this.colour("ink"), lineWidth: 1.2 });
    return explorer.arrows.flatMap(({ name, x, y }) => {
      const [left, top] = [view.left(x), view.top(y)];
      const angle = Math.atan2(top - hub[1], left - hub[0]);
      pen.beginPath();
      pen.moveTo(...hub);
      pen.lineTo(left, top);
      for (const barb of [angle - 0.4, angle + 0.4]) {
        pen.moveTo(left, top);
        pen.lineTo(left - 7 * Math.cos(barb), top - 7 * Math.sin(barb));
      }
      pen.stroke();
      if (!view.shows(x, y)) return [];
      this.labels.keepOff(hub, [left, top]);
      return [{ name, tip: [left, top], angle }];
    });
  }
}
