// The explorer's state, and how its menus change that. The other files in this folder read it.

const control = (name) => document.getElementById(`explorer-${name}`);

class Explorer {
  // Points nearer than so many pixels look like one.
  static SAME_SPOT = 1.5;

  matches = [];
  // The match that the reader is looking at, and the legend's entry that they have singled out.
  found = null;
  singledOut = null;

  constructor(canvas, rows) {
    Object.assign(this, { canvas, rows, view: new View(canvas), search: new Search(this) });
  }

  start() {
    const { components, colourings, firstColouring } = this.rows;
    for (const [menu, first] of [[control("x"), 0], [control("y"), 1]]) {
      menu.append(...components.map(({ title, index }) => new Option(title, index, false, index === first)));
    }
    const names = colourings.map(({ name }) => name || say("no_colouring"));
    control("group").append(...names.map((name, index) => new Option(name, index, false, index === firstColouring)));
    recallChoices();
    this.readColouring();
    this.readAxes();
    this.search.run();
    this.followMenus();
    followGestures(this);
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    document.fonts.ready.then(() => this.redraw());
  }

  followMenus() {
    for (const name of ["x", "y", "arrows"]) control(name).addEventListener("change", () => this.readAxes());
    control("group").addEventListener("change", () => this.readColouring());
    control("search").addEventListener("input", () => this.search.run());
    // These reach the section after the menu's own listener. The list of matches shows scores and levels too.
    document.getElementById("explorer").addEventListener("change", ({ target }) => {
      if (target !== control("search")) this.search.run();
      rememberChoices();
    });
    addEventListener("hashchange", rememberChoices);
  }

  readAxes() {
    const { components, arrows, variables } = this.rows;
    [this.across, this.up] = [components[control("x").value], components[control("y").value]];
    this.arrows = control("arrows").checked ? placeArrows(arrows, this.across, this.up) : [];
    const drawn = this.arrows.length;
    control("note").textContent = drawn ? say(drawn < variables ? "some_arrows" : "all_arrows", { drawn, variables }) : "";
    this.showAll();
  }

  readColouring() {
    this.colouring = this.rows.colourings[control("group").value];
    this.singledOut = null;
    showLegend(this);
    this.redraw();
  }

  showAll() {
    const [xs, ys] = [this.arrows.map(({ x }) => x), this.arrows.map(({ y }) => y)];
    this.view.fit([...this.across.scores, ...xs], [...this.up.scores, ...ys]);
    this.redraw();
  }

  find(row) {
    this.found = row;
    if (row !== null && (this.view.zoom > 1 || !this.shows(row))) this.view.centreOn(...this.placeOf(row));
    this.redraw();
  }

  // On the row that was found, unless the reader has moved away from it.
  zoom(factor) {
    if (this.found !== null && this.shows(this.found)) this.view.centreOn(...this.placeOf(this.found));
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
      if (other !== row && Math.abs(xs[other] - xs[row]) < reach && Math.abs(ys[other] - ys[row]) < reach) others.push(other);
    }
    return others;
  }

  redraw() {
    control("tip").hidden = true;
    this.canvas.classList.toggle("zoomed", this.view.zoom > 1);
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      // It has no size while the page is printed.
      if (this.canvas.clientWidth) new Painting(this).paint();
    });
  }
}

if (control("data")) new Explorer(control("canvas"), new Rows(JSON.parse(control("data").textContent))).start();
