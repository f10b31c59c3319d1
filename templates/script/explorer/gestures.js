// The mouse, the fingers and the buttons that move and zoom the explorer, and choose a row.

const ZOOM_STEP = 1.6;
const WHEEL_STEP = 1.2;
// A finger moves by a few pixels during a tap.
const WOBBLE = 4;

// The middle of the pointers that are down, and how far apart they are.
function gripOf(pointers) {
  const [first, second = first] = pointers.values();
  const [left, top] = [0, 1].map((side) => (first[side] + second[side]) / 2);
  return { left, top, spread: Math.hypot(first[0] - second[0], first[1] - second[1]) };
}

function followGestures(explorer) {
  const { canvas, view } = explorer;
  const pointers = new Map();
  let isTap = false;

  function pixelOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function zoomAtPointer(factor, event) {
    view.zoomBy(factor, ...pixelOf(event));
    explorer.redraw();
  }

  function drag(event) {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (isTap && Math.hypot(to[0] - from[0], to[1] - from[1]) < WOBBLE) return;
    isTap = false;
    const before = gripOf(pointers);
    const after = gripOf(pointers.set(event.pointerId, to));
    view.pan(after.left - before.left, after.top - before.top);
    if (before.spread && after.spread) view.zoomBy(after.spread / before.spread, after.left, after.top);
    explorer.redraw();
  }

  control("in").onclick = () => explorer.zoom(ZOOM_STEP);
  control("out").onclick = () => explorer.zoom(1 / ZOOM_STEP);
  control("reset").onclick = () => explorer.showAll();
  canvas.ondblclick = (event) => zoomAtPointer(2, event);
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAtPointer(event.deltaY < 0 ? WHEEL_STEP : 1 / WHEEL_STEP, event);
  };
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    if (event.isPrimary) pointers.clear();
    // A finger is captured without asking.
    if (event.pointerType !== "touch") canvas.setPointerCapture(event.pointerId);
    isTap = pointers.set(event.pointerId, pixelOf(event)).size === 1;
  };
  canvas.onpointermove = (event) => (pointers.has(event.pointerId) ? drag(event) : showTooltip(explorer, ...pixelOf(event)));
  canvas.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId) || !isTap) return;
    const row = nearestRow(explorer, ...pixelOf(event));
    if (row !== null) explorer.choose(row, { centre: false });
    showTooltip(explorer, ...pixelOf(event));
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onmouseleave = () => (control("tip").hidden = true);
  // One finger may scroll the page, but two belong to the map.
  canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
}
