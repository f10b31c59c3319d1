// Writes names on the canvas, so that none covers another.

class Labels {
  static LONGEST = 32;
  static LINE = 13;

  taken = [];
  // Points that no label may cover.
  dots = [];

  constructor(pen, view) {
    Object.assign(this, { pen, view });
  }

  // Names that begin alike usually end differently.
  static shortened(name) {
    const letters = [...name];
    if (letters.length <= Labels.LONGEST) return name;
    return `${letters.slice(0, 20).join("")}…${letters.slice(21 - Labels.LONGEST).join("")}`;
  }

  // Takes the first free side of the point, and gives up if there is none.
  beside(text, left, top, colour) {
    const width = this.pen.measureText(text).width;
    const centred = Math.max(2, Math.min(left - width / 2, this.view.width - width - 2));
    const sides = [[left + 10, top + 4], [left - 10 - width, top + 4], [centred, top - 11], [centred, top + 20]];
    const spot = sides.find(([x, y]) => this.isFree(x, y, width));
    if (spot && left >= 0 && left <= this.view.width) this.write(text, ...spot, colour);
  }

  isFree(x, y, width) {
    const inside = x > 0 && x + width < this.view.width && y > Labels.LINE && y < this.view.height;
    const overlaps = (other) => x < other.x + other.width + 3 && other.x < x + width + 3 && Math.abs(y - other.y) < Labels.LINE;
    const isCovered = ([left, top]) => left > x - 3 && left < x + width + 3 && top > y - Labels.LINE && top < y + 4;
    return inside && !this.taken.some(overlaps) && !this.dots.some(isCovered);
  }

  write(text, x, y, colour) {
    this.taken.push({ x, y, width: this.pen.measureText(text).width });
    Object.assign(this.pen, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round", fillStyle: colour });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}
