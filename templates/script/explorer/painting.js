// Paints the explorer's canvas once, from its present state.

class Painting {
  // With more rows in view than these, names, full-size markers and shapes give way in turn.
  static MOST_NAMED = 60;
  static MOST_LARGE = 400;
  static MOST_SHAPED = 3000;
  static MOST_RINGED = 200;
  static GRID_PIXELS = 55;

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
    const ringed = explorer.matches.length ? [explorer.found, ...explorer.matches] : explorer.rows.highlighted;
    const ringedInView = [...new Set(ringed)].filter((row) => explorer.shows(row)).slice(0, Painting.MOST_RINGED);
    this.grid();
    this.points(inView);
    this.axisTitles();
    this.rings(ringedInView);
    this.names(ringedInView, "ink");
    this.arrows();
    if (inView.length <= Painting.MOST_NAMED && !explorer.matches.length) {
      this.labels.dots = inView.map((row) => explorer.pixelOf(row));
      this.names(inView.filter((row) => !ringed.includes(row)).sort((a, b) => a - b), "muted");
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
    const [across, up] = [`${this.explorer.across.title} →`, `↑ ${this.explorer.up.title}`];
    const left = this.view.width - this.pen.measureText(across).width - 6;
    this.labels.write(up, 6, 16, this.colour("ink"));
    this.labels.write(across, left, this.view.height - 22, this.colour("ink"));
  }

  points(rows) {
    const { explorer, pen } = this;
    const { series, members } = explorer.colouring;
    const crowded = rows.length > Painting.MOST_SHAPED;
    const size = rows.length > Painting.MOST_LARGE ? 2.6 : 4;
    const draw = (row, look) => {
      const [left, top] = explorer.pixelOf(row);
      if (!crowded) return drawMarker(pen, look, left, top, size);
      // Shapes cannot be told apart in a crowd, and squares are far quicker.
      pen.fillStyle = look.color;
      pen.fillRect(left - 1, top - 1, 2, 2);
    };
    const isFaded = (row) => explorer.singledOut !== null && members[row] !== explorer.singledOut;
    pen.globalAlpha = 0.12;
    for (const row of rows.filter(isFaded)) draw(row, series[members[row]]);
    pen.globalAlpha = crowded ? 0.55 : 0.85;
    for (const row of rows.filter((row) => !isFaded(row))) draw(row, series[members[row]]);
    pen.globalAlpha = 1;
  }

  rings(rows) {
    for (const row of rows) {
      Object.assign(this.pen, { strokeStyle: this.colour("ink"), lineWidth: row === this.explorer.found ? 2.5 : 1.2 });
      this.pen.beginPath();
      this.pen.arc(...this.explorer.pixelOf(row), 8, 0, 2 * Math.PI);
      this.pen.stroke();
    }
  }

  // Rows that share a spot get one label, which counts the others.
  names(rows, colour) {
    const { explorer } = this;
    if (!explorer.rows.labels) return;
    const told = new Set();
    for (const row of rows) {
      if (told.has(row)) continue;
      const others = explorer.sharingSpotWith(row);
      for (const other of others) told.add(other);
      const name = Labels.shortened(explorer.rows.labels[row]);
      const text = others.length ? say("and_more", { names: name, count: others.length }) : name;
      this.labels.beside(text, ...explorer.pixelOf(row), this.colour(colour));
    }
  }

  arrows() {
    const { explorer, pen, view } = this;
    const hub = [view.left(explorer.across.mean), view.top(explorer.up.mean)];
    const tips = explorer.arrows.map(({ name, x, y }) => ({ name, left: view.left(x), top: view.top(y) }));
    Object.assign(pen, { strokeStyle: this.colour("ink"), lineWidth: 1.2 });
    for (const { left, top } of tips) {
      const angle = Math.atan2(top - hub[1], left - hub[0]);
      pen.beginPath();
      pen.moveTo(...hub);
      pen.lineTo(left, top);
      for (const barb of [angle - 0.4, angle + 0.4]) {
        pen.moveTo(left, top);
        pen.lineTo(left - 7 * Math.cos(barb), top - 7 * Math.sin(barb));
      }
      pen.stroke();
    }
    for (const { name, left, top } of tips) this.labels.beside(Labels.shortened(name), left, top, this.colour("ink"));
  }
}
