// The explorer's rows, from the data that reportgen/sections/explorer/ writes.

const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer;
const unpacked = ({ unit, floats }) => Float64Array.from(new Float32Array(bytesOf(floats)), (value) => value * unit);
const unpackedCodes = (codes) => new Uint16Array(bytesOf(codes));

function written(number, digits) {
  const rounded = Number(number.toPrecision(digits));
  const text = Math.abs(rounded) >= 1e4 && Math.abs(rounded) < 1e15 ? rounded.toLocaleString("en") : String(rounded);
  return inNotation(text).replaceAll("-", "−");
}

// The same shuffle on every visit.
function shuffled(count) {
  const order = Array.from({ length: count }, (_, row) => row);
  let seed = 1;
  for (let last = count - 1; last > 0; last--) {
    seed = (seed * 48271) % 2147483647;
    const other = seed % (last + 1);
    [order[last], order[other]] = [order[other], order[last]];
  }
  return order;
}

// One way to colour the rows. Each row is a member of one of the `series`, which the legend lists.
class Colouring {
  // A group with less than this share of the rows would be buried by the others.
  static RARE = 0.02;

  constructor({ name, series, members, levels, values }) {
    Object.assign(this, { name, series, levels });
    this.members = Uint8Array.from(members, (letter) => letter.charCodeAt(0) - "A".charCodeAt(0));
    this.values = values && unpacked(values);
  }

  // The row's own level or value, even where the legend gathers several.
  describe(row) {
    if (!this.name) return "";
    const value = this.values?.[row] ?? NaN;
    if (Number.isNaN(value)) return say("level", { name: this.name, level: this.series[this.members[row]].name });
    return say("level", { name: this.name, level: this.levels ? this.levels[value] : written(value, 6) });
  }

  // Rows in no group go underneath and rare groups on top. The others are mixed, so that none hides another.
  get paintingOrder() {
    if (!this.order) {
      const sizes = this.series.map(() => 0);
      for (const member of this.members) sizes[member]++;
      const isRare = (member) => sizes[member] < Colouring.RARE * this.members.length;
      const layers = this.series.map(({ neutral }, member) => (neutral ? 0 : isRare(member) ? 2 : 1));
      this.order = shuffled(this.members.length).sort((a, b) => layers[this.members[a]] - layers[this.members[b]]);
    }
    return this.order;
  }
}

class Rows {
  constructor(data) {
    Object.assign(this, data);
    this.components = data.components.map((component) => ({ ...component, scores: unpacked(component.scores) }));
    this.colourings = data.colourings.map((colouring) => new Colouring(colouring));
    this.count = this.components[0].scores.length;
    this.reasons = data.reasons && new Reasons(data.reasons);
  }

  // From the lowest score to the highest.
  inOrderOf(component) {
    const { scores } = component;
    return (component.order ??= [...scores.keys()].sort((a, b) => scores[a] - scores[b]));
  }

  // The row's level and scores, under the reader's present choices.
  facts(row, { across, up, colouring }) {
    const [first, second] = [across, up].map(({ name, scores }) => say("score", { name, score: written(scores[row], 3) }));
    return [colouring.describe(row), say("both_scores", { across: first, up: second })].filter(Boolean);
  }
}
