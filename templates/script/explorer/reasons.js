// The values that put a row where it is, from the data that reportgen/sections/explorer/reasons.py writes.

class Reasons {
  constructor({ rows, shape, slots, codes, values, variables, categories }) {
    Object.assign(this, { rows, variables, slots: unpackedCodes(slots), codes: unpackedCodes(codes), values: unpacked(values) });
    [this.depth, this.perScore] = shape;
    this.count = this.slots.length / this.depth / this.perScore;
    this.categories = categories.map((category) => ({ ...category, codes: unpackedCodes(category.codes) }));
  }

  // −1 for a row whose values the page does not hold.
  placeOf(row) {
    return this.rows ? this.rows.indexOf(row) : row;
  }

  // Of the categories that cannot colour the map.
  levels(row) {
    const place = this.placeOf(row);
    if (place < 0) return [];
    return this.categories.map(({ name, levels, codes }) => say("level", { name, level: levels[codes[place]] ?? say("no_level") }));
  }

  behind(row, { index }) {
    if (this.placeOf(row) < 0 || index >= this.depth) return [];
    const start = (this.placeOf(row) * this.depth + index) * this.perScore;
    const slots = [...this.slots.subarray(start, start + this.perScore)].filter((slot) => this.codes[slot]);
    return slots.map((slot) => this.describe(this.variables[(this.codes[slot] >> 1) - 1], this.values[slot], this.codes[slot] % 2 === 1));
  }

  describe([name, form, mean], value, isHigh) {
    if (Number.isNaN(value)) return say("value_missing", { name });
    if (form === "answer") return say(value ? "value_yes" : "value_no", { name });
    // A value below the average can be high as a logarithm or as a share, and the average would then mislead.
    const key = value > mean === isHigh ? `value_${form}` : isHigh ? "value_high" : "value_low";
    // The average needs enough digits to be told from the value.
    const digits = [3, 4, 5].find((each) => Math.abs(mean.toPrecision(each) - mean) < Math.abs(value - mean) / 20) ?? 7;
    return say(key, { name, value: written(value, Math.abs(value) < 1e4 ? Math.max(digits, 5) : 7), mean: written(mean, digits) });
  }

  // What is left out for this row on these axes, if anything.
  shortfall(row, axes) {
    if (this.placeOf(row) < 0) return say("few_rows", { count: this.count });
    return axes.some(({ index }) => index >= this.depth) ? say("few_components", { count: this.depth }) : "";
  }
}
