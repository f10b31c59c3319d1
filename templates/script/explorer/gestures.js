// The pointer, the keys and the buttons that move and zoom the explorer.

const ZOOM_STEP = 1.6;
const WHEEL_STEP = 1.2;
const KEY_ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const KEY_MOVES = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };
// A finger moves by a few pixels during a tap.
const WOBBLE = 4;

function followGestures(explorer) {
  const { canvas, view } = explorer;
  let grabbed = null;

  function pan(right, down) {
    view.pan(right, down);
    explorer.redraw();
  }

  function zoomAtPointer(factor, event) {
    view.zoomBy(factor, event.offsetX, event.offsetY);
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
    canvas.setPointerCapture(event.pointerId);
    grabbed = [event.offsetX, event.offsetY];
    showTooltip(explorer, ...grabbed);
  };
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    if (!grabbed) return showTooltip(explorer, offsetX, offsetY);
    const [right, down] = [offsetX - grabbed[0], offsetY - grabbed[1]];
    if (Math.hypot(right, down) < WOBBLE) return;
    grabbed = [offsetX, offsetY];
    pan(right, down);
  };
  canvas.onpointerup = canvas.onpointercancel = () => (grabbed = null);
  canvas.onmouseleave = () => (control("tip").hidden = true);
  canvas.onkeydown = (event) => {
    const [move, factor] = [KEY_MOVES[event.key], KEY_ZOOMS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || factor)) return;
    event.preventDefault();
    if (move) pan(...move);
    else explorer.zoom(factor);
  };
}
