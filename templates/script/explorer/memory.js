// Keeps the reader's choices, zoom and chosen row when they leave and come back.
// A browser would refill the menus by itself, late and without an event, so the template turns that off.

class Memory {
  static MENUS = { x: "value", y: "value", group: "value", search: "value", arrows: "checked" };
  // Browsers refuse a page that writes to its history too often, so a drag is noted only once it rests.
  static REST_MILLISECONDS = 250;

  // `data` tells this report from one that was built anew at the same address, whose rows may be others.
  constructor(explorer, data) {
    this.explorer = explorer;
    this.checksum = 0;
    for (let at = 0; at < data.length; at++) this.checksum = (Math.imul(this.checksum, 31) + data.charCodeAt(at)) | 0;
  }

  // Sets the menus, and returns the rest of what was kept.
  recall() {
    const kept = history.state?.explorer;
    if (kept?.checksum !== this.checksum) return {};
    for (const [name, property] of Object.entries(Memory.MENUS)) control(name)[property] = kept.menus[name];
    return kept;
  }

  follow() {
    const section = document.getElementById("explorer");
    for (const type of ["click", "dblclick", "input", "change", "keyup", "pointerup"]) section.addEventListener(type, () => this.keep());
    addEventListener("hashchange", () => this.keep());
  }

  keepSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.keep(), Memory.REST_MILLISECONDS);
  }

  keep() {
    const { chosen, singledOut, view } = this.explorer;
    const menus = Object.fromEntries(Object.entries(Memory.MENUS).map(([name, property]) => [name, control(name)[property]]));
    const explorer = { checksum: this.checksum, menus, chosen, singledOut, view: view.state };
    try {
      if (JSON.stringify(explorer) !== JSON.stringify(history.state?.explorer)) history.replaceState({ explorer }, "");
    } catch {
      // Some viewers forbid it, and the explorer then starts afresh.
    }
  }
}
