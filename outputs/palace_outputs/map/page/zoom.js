// Zooming. The plan is drawn again at a larger size, so type keeps its size and more files get their names.

const ZOOM_STEP = 1.5;
const WHEEL_PIXELS_PER_STEP = 100;

/** The point under the pointer stays there. Without a pointer, the chosen file or room stays in view. */
function zoomTo(zoom, pointer) {
  const view = byId("view");
  const frame = view.getBoundingClientRect();
  const x = pointer ? pointer.clientX - frame.left : frame.width / 2;
  const y = pointer ? pointer.clientY - frame.top : frame.height / 2;
  const [left, top] = [(view.scrollLeft + x) / state.zoom, (view.scrollTop + y) / state.zoom];
  state.zoom = allowedZoom(zoom);
  redraw();
  view.scrollTo(left * state.zoom - x, top * state.zoom - y);
  if (!pointer) centreChoice();
  writeAddress();
}

function centreChoice() {
  const [view, chosen] = [byId("view"), byId("marker") ?? drawn.buttons.get(state.room?.name)];
  if (!view.contains(chosen ?? null)) return;
  // Of a room that is larger than the view, the corner with its name is shown.
  const margin = (outer, inner) => Math.max(outer - inner, 0) / 2;
  view.scrollTo(
    chosen.offsetLeft - margin(view.clientWidth, chosen.offsetWidth),
    chosen.offsetTop - margin(view.clientHeight, chosen.offsetHeight),
  );
}

function listenForZoom() {
  const zoomIn = () => zoomTo(state.zoom * ZOOM_STEP);
  const zoomOut = () => zoomTo(state.zoom / ZOOM_STEP);
  const reset = () => zoomTo(1);
  byId("zoom-in").addEventListener("click", zoomIn);
  byId("zoom-out").addEventListener("click", zoomOut);
  byId("zoom-reset").addEventListener("click", reset);
  document.addEventListener("keydown", (event) => {
    if (event.target === byId("find") || event.ctrlKey || event.metaKey || event.altKey) return;
    ({ "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: reset })[event.key]?.();
  });
  // A pinch on a touchpad also arrives as the wheel with Ctrl.
  const wheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(state.zoom * ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_PER_STEP), event);
  };
  byId("view").addEventListener("wheel", wheel, { passive: false });
}
