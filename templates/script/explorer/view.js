// Which part of the plane is on the canvas. Both axes have one scale, so that distances are true.

class View {
  static FILLED = 0.84;
  static LEAST_ZOOM = 0.5;
  static MOST_ZOOM = 1e5;

  zoom = 1;
  // Whether the reader has zoomed or dragged since it last showed everything.
  moved = false;

  constructor(canvas) {
    this.canvas = canvas;
    this.measure();
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  // Shows all of these coordinates.
  fit(xs, ys) {
    const [across, up] = [xs, ys].map(extentOf);
    [this.x, this.y] = [(across.low + across.high) / 2, (up.low + up.high) / 2];
    [this.wide, this.tall] = [across.high - across.low || 1e-300, up.high - up.low || 1e-300];
    [this.zoom, this.moved] = [1, false];
  }

  get state() {
    const { x, y, wide, tall, zoom, moved } = this;
    return { x, y, wide, tall, zoom, moved };
  }

  // Pixels to a unit.
  get scale() {
    return View.FILLED * this.zoom * Math.min(this.width / this.wide, this.height / this.tall);
  }

  left(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  top(y) {
    return this.height / 2 - (y - this.y) * this.scale;
  }

  shows(x, y) {
    const [left, top] = [this.left(x), this.top(y)];
    return left >= 0 && left <= this.width && top >= 0 && top <= this.height;
  }

  centreOn(x, y) {
    [this.x, this.y, this.moved] = [x, y, true];
  }

  pan(right, down) {
    this.centreOn(this.x - right / this.scale, this.y + down / this.scale);
  }

  // Keeps the point under this pixel where it is.
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const change = Math.min(Math.max(this.zoom * factor, View.LEAST_ZOOM), View.MOST_ZOOM) / this.zoom;
    this.pan((this.width / 2 - left) * (1 - 1 / change), (this.height / 2 - top) * (1 - 1 / change));
    this.zoom *= change;
  }
}

function extentOf(values) {
  return { low: values.reduce((a, b) => Math.min(a, b)), high: values.reduce((a, b) => Math.max(a, b)) };
}
