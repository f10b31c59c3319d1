// Writes names on the canvas, so that none covers another, nor a point where that can be helped.

class Labels {
  static LINE = 13;
  // A name gets a letter for so many pixels of the canvas's width, up to the longest.
  static PIXELS_TO_A_LETTER = 15;
  static LONGEST = 32;
  // How far a label may stand from what it names. From the second on, a line joins the two.
  static GAPS = [9, 18, 30, 45, 65, 90];
  static AROUND = [0, 180, 270, 90, 325, 215, 35, 145];
  static AHEAD = [0, 30, -30, 60, -60, 90, -90];
  // What a place costs, beside a unit for each pixel of its gap.
  static ON_A_POINT = 1000;
  static ON_AN_ARROW = 8;
  static WORTH_A_NAME = 30;
  static MARKER_RADIUS = 5;

  taken = [];
  dots = [];
  lines = [];

  constructor(pen, view) {
    Object.assign(this, { pen, view });
  }

  // Names that begin alike usually end differently.
  shortened(name) {
    const [letters, most] = [[...name], Math.min(Labels.LONGEST, Math.round(this.view.width / Labels.PIXELS_TO_A_LETTER))];
    const tail = Math.floor(most / 3);
    return letters.length <= most ? name : `${letters.slice(0, most - tail - 1).join("")}…${letters.slice(-tail).join("")}`;
  }

  // In a crowd, one point stands for all those within a few pixels.
  keepClearOf(points) {
    const cells = new Map(points.map((point) => [(point[0] >> 2) * 1e4 + (point[1] >> 2), point]));
    this.dots = points.length > Painting.MOST_LARGE ? [...cells.values()] : points;
  }

  keepOff([fromLeft, fromTop], [left, top]) {
    const length = Math.hypot(fromLeft - left, fromTop - top);
    for (let along = 0; along < Math.min(length, this.view.width); along += 6) {
      this.lines.push([left + ((fromLeft - left) * along) / length, top + ((fromTop - top) * along) / length]);
    }
  }

  // A row's name. One that is not `needed` is left out rather than cover a point or lie along an arrow.
  beside(text, point, colour, needed) {
    const spots = this.spots(text, point, Labels.AROUND.map((degrees) => (degrees * Math.PI) / 180), Labels.GAPS.slice(0, needed ? 3 : 2));
    this.writeAtBest(text, point, needed ? spots : spots.filter(({ cost }) => cost < Labels.WORTH_A_NAME), colour);
  }

  // An arrow's name, which never lies back along the arrow, where it would seem to name the opposite side.
  beyond(text, tip, angle, colour) {
    const spots = this.spots(text, tip, Labels.AHEAD.map((degrees) => angle + (degrees * Math.PI) / 180), Labels.GAPS);
    const isAhead = ({ x, y, width }) => (x + width / 2 - tip[0]) * Math.cos(angle) + (y - 4 - tip[1]) * Math.sin(angle) > -Labels.LINE;
    // Among few points, each is worth more than a name.
    const isHarmless = ({ cost }) => cost < Labels.ON_A_POINT || this.dots.length > Painting.MOST_NAMED;
    this.writeAtBest(text, tip, spots.filter(isAhead).filter(isHarmless), colour);
  }

  // The free places around a point, slid into the frame.
  spots(text, [left, top], angles, gaps) {
    const width = this.pen.measureText(text).width;
    const isNear = ([x, y]) => Math.abs(x - left) < width + gaps.at(-1) + 10 && Math.abs(y - top) < gaps.at(-1) + 2 * Labels.LINE;
    const [dots, lines] = [this.dots.filter(isNear), this.lines.filter(isNear)];
    const spotAt = (gap, angle, turn) => {
      const [right, down] = [Math.cos(angle), Math.sin(angle)];
      const x = clamped(left + gap * right + (clamped(1.8 * right, -1, 1) - 1) * (width / 2), 2, this.view.width - width - 2);
      const y = top + gap * down + clamped(1.8 * down, -1, 1) * (Labels.LINE / 2) + 4;
      const under = (points, margin) => points.filter(([a, b]) => a > x - margin && a < x + width + margin && b > y - 10 - margin && b < y + 2 + margin).length;
      const cost = gap + turn + Labels.ON_A_POINT * under(dots, Labels.MARKER_RADIUS) + Labels.ON_AN_ARROW * under(lines, 0);
      return { x, y, width, gap, cost };
    };
    return gaps.flatMap((gap) => angles.map((angle, turn) => spotAt(gap, angle, turn))).filter(({ x, y }) => this.isFree(x, y, width));
  }

  writeAtBest(text, [left, top], spots, colour) {
    if (!spots.length) return;
    const { x, y, width, gap } = spots.reduce((best, spot) => (spot.cost < best.cost ? spot : best));
    if (gap > Labels.GAPS[0]) {
      const end = [clamped(left, x - 1, x + width + 1), clamped(top, y - 11, y + 3)];
      Object.assign(this.pen, { strokeStyle: colour, lineWidth: 0.4 });
      this.pen.beginPath();
      this.pen.moveTo(left, top);
      this.pen.lineTo(...end);
      this.pen.stroke();
      this.keepOff([left, top], end);
    }
    this.write(text, x, y, colour);
  }

  isFree(x, y, width) {
    const inside = x > 0 && x + width < this.view.width && y > Labels.LINE && y < this.view.height;
    const overlaps = (other) => x < other.x + other.width + 3 && other.x < x + width + 3 && Math.abs(y - other.y) < Labels.LINE;
    return inside && !this.taken.some(overlaps);
  }

  write(text, x, y, colour) {
    this.taken.push({ x, y, width: this.pen.measureText(text).width });
    Object.assign(this.pen, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round", fillStyle: colour });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}

const clamped = (value, low, high) => Math.max(low, Math.min(value, high));
