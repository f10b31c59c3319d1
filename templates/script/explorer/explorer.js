// The explorer's state, and how its menus change that. The other files in this folder read it.

const control = (name) => document.getElementById(`explorer-${name}`);

class Explorer {
  // Points nearer than so many pixels look like one.
  static SAME_SPOT = 1.5;

  matches = [];
  // The row that the reader is looking at, and the legend's entry that they have singled out.
  chosen = null;
  singledOut = null;

  constructor(canvas, data) {
    Object.assign(this, { canvas, rows: new Rows(JSON.parse(data)), view: new View(canvas) });
    Object.assign(this, { search: new Search(this), memory: new Memory(this, data) });
  }

  start() {
    this.fillMenus();
    const { chosen = null, singledOut = null, view } = this.memory.recall();
    this.chosen = chosen;
    this.readColouring(singledOut);
    this.readAxes();
    Object.assign(this.view, view);
    this.search.run();
    showChosen(this);
    this.followMenus();
    followGestures(this);
    followKeys(this);
    this.memory.follow();
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    document.fonts.ready.then(() => this.redraw());
  }

  fillMenus() {
    const { components, colourings, opening } = this.rows;
    const titles = components.map(({ title }) => title);
    const menus = { x: titles, y: titles, group: colourings.map(({ name }) => name || say("no_colouring")) };
    for (const [menu, texts] of Object.entries(menus)) {
      control(menu).append(...texts.map((text, index) => new Option(text, index, false, index === opening[menu])));
    }
  }

  followMenus() {
    const readers = { x: this.readAxes, y: this.readAxes, arrows: this.readArrows, group: this.readColouring };
    for (const [name, read] of Object.entries(readers)) {
      control(name).addEventListener("change", () => {
        read.call(this);
        // These show scores and levels too.
        this.search.list();
        showChosen(this);
      });
    }
    control("search").addEventListener("input", () => {
      this.search.run();
      this.choose(this.matches[0] ?? null);
    });
  }

  readAxes() {
    [this.across, this.up] = ["x", "y"].map((menu) => this.rows.components[control(menu).value]);
    // A zoom means nothing on other axes.
    this.view.moved = false;
    this.readArrows();
    showCues(this);
    showEnds(this);
  }

  readArrows() {
    this.arrows = control("arrows").checked ? placeArrows(this.rows.arrows, this.across, this.up) : [];
    const [drawn, total] = [this.arrows.length, this.rows.variables];
    control("note").textContent = drawn ? say(drawn < total ? "some_arrows" : "all_arrows", { drawn, total }) : "";
    if (this.view.moved) this.redraw();
    else this.showAll();
  }

  readColouring(singledOut = null) {
    this.colouring = this.rows.colourings[control("group").value];
    this.singledOut = singledOut;
    showLegend(this);
    this.redraw();
  }

  showAll() {
    const [xs, ys] = [this.arrows.map(({ x }) => x), this.arrows.map(({ y }) => y)];
    this.view.fit([...this.across.scores, ...xs], [...this.up.scores, ...ys]);
    this.redraw();
  }

  // A row out of view is always brought in. With `centre`, a zoomed map also moves to one that is in view.
  choose(row, { centre = true } = {}) {
    this.chosen = row;
    if (row !== null && ((centre && this.view.zoom > 1) || !this.shows(row))) this.view.centreOn(...this.placeOf(row));
    showChosen(this);
    this.redraw();
  }

  isFaded(row) {
    return this.singledOut !== null && this.colouring.members[row] !== this.singledOut && row !== this.chosen;
  }

  // On the chosen row, unless the reader has moved away from it.
  zoom(factor) {
    if (this.chosen !== null && this.shows(this.chosen)) this.view.centreOn(...this.placeOf(this.chosen));
    this.view.zoomBy(factor);
    this.redraw();
  }

  placeOf(row) {
    return [this.across.scores[row], this.up.scores[row]];
  }

  pixelOf(row) {
    return [this.view.left(this.across.scores[row]), this.view.top(this.up.scores[row])];
  }

  shows(row) {
    return this.view.shows(this.across.scores[row], this.up.scores[row]);
  }

  sharingSpotWith(row) {
    const [xs, ys, reach] = [this.across.scores, this.up.scores, Explorer.SAME_SPOT / this.view.scale];
    const others = [];
    for (let other = 0; other < xs.length; other++) {
      const isHere = Math.abs(xs[other] - xs[row]) < reach && Math.abs(ys[other] - ys[row]) < reach;
      if (isHere && other !== row && !this.isFaded(other)) others.push(other);
    }
    return others;
  }

  redraw() {
    control("tip").hidden = true;
    this.canvas.classList.toggle("zoomed", this.view.zoom > 1);
    this.memory.keepSoon();
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      // It has no size while the page is printed.
      if (this.canvas.clientWidth) new Painting(this).paint();
    });
  }
}

if (control("data")) new Explorer(control("canvas"), control("data").textContent).start();
