// Mouse, touch and keyboard. They move the camera, and report taps and hovering in the canvas's own pixels.

const ZOOM_STEP = 2;
const KEY_STEP = 80;
// A press that moves less than so many pixels is a tap.
const TAP_SLACK = 5;
// How far from a dot a tap may land.
const REACH = { mouse: 9, pen: 12, touch: 22 };
const DOUBLE_TAP_MS = 280;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function listenForGestures(stage, camera, handlers) {
  const canvas = stage.querySelector("canvas");
  listenToPointers(canvas, camera, handlers);
  listenToWheel(canvas, camera);
  listenToKeys(canvas, camera, handlers);
  for (const button of stage.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoom(camera, button.dataset.zoom));
  }
}

function zoom(camera, way) {
  if (way === "all") camera.showAll();
  else camera.zoomSmoothly(way === "in" ? ZOOM_STEP : 1 / ZOOM_STEP);
}

function pointOf(event, canvas) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top, time: event.timeStamp };
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function listenToPointers(canvas, camera, { onTap, onHover }) {
  const pressed = new Map();
  // `trail` has the last moments of a drag, from which its speed is told.
  let start, isTap, trail, lastTap;

  canvas.addEventListener("pointerdown", event => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    camera.stop();
    start = pointOf(event, canvas);
    pressed.set(event.pointerId, start);
    isTap = pressed.size === 1;
    trail = [];
  });

  canvas.addEventListener("pointermove", event => {
    const point = pointOf(event, canvas), before = pressed.get(event.pointerId);
    if (!before) return onHover({ ...point, reach: REACH.mouse });
    if (isTap && distance(point, start) < TAP_SLACK) return;
    isTap = false;
    onHover(null);
    pressed.set(event.pointerId, point);
    // The point between the fingers follows them.
    camera.pan((point.x - before.x) / pressed.size, (point.y - before.y) / pressed.size);
    const other = [...pressed.values()].find(each => each !== point);
    if (!other) trail = [...trail.filter(each => point.time - each.time < 80), point];
    else if (distance(before, other)) {
      camera.zoomAt(distance(point, other) / distance(before, other), (point.x + other.x) / 2, (point.y + other.y) / 2);
    }
  });

  canvas.addEventListener("pointerup", event => {
    if (!pressed.delete(event.pointerId) || pressed.size) return;
    const point = pointOf(event, canvas);
    if (isTap) return tap(point, REACH[event.pointerType] ?? REACH.mouse);
    const time = trail.length > 2 && point.time - trail.at(-1).time < 40 ? point.time - trail[0].time : 0;
    if (time > 20) camera.glide((point.x - trail[0].x) / time, (point.y - trail[0].y) / time);
  });
  canvas.addEventListener("pointercancel", event => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => onHover(null));

  // A tap waits for a moment, since the first half of a double one must not choose or drop anything.
  function tap(point, reach) {
    if (lastTap && distance(point, lastTap) < 2 * reach) {
      clearTimeout(lastTap.timer);
      lastTap = null;
      return camera.zoomSmoothly(ZOOM_STEP, point.x, point.y);
    }
    const timer = setTimeout(() => {
      lastTap = null;
      onTap(point.x, point.y, reach);
    }, DOUBLE_TAP_MS);
    lastTap = { ...point, timer };
  }
}

function listenToWheel(canvas, camera) {
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    const { x, y } = pointOf(event, canvas);
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    // A pinch on a trackpad comes as small turns of the wheel, with Ctrl.
    const doublings = -pixels / (event.ctrlKey ? 60 : 240);
    camera.zoomSmoothly(2 ** Math.max(-1.5, Math.min(1.5, doublings)), x, y);
  }, { passive: false });
}

function listenToKeys(canvas, camera, { onTap, onEscape }) {
  canvas.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const way = { "+": "in", "=": "in", "-": "out", "0": "all", Home: "all" }[event.key];
    if (way) zoom(camera, way);
    else if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      // Small steps follow each other smoothly while a key is held.
      const step = event.repeat ? KEY_STEP / 4 : KEY_STEP;
      camera.stop();
      camera.pan(right * step, down * step);
    } else if (event.key === "Enter") onTap(camera.width / 2, camera.height / 2, Infinity);
    else if (event.key === "Escape") onEscape();
    else return;
    event.preventDefault();
  });
}
