// Choosing a cell of a board by mouse, touch or keys. A cell is one unit square.

/** @type {Record<string, number[]>} */
const KEY_STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Enter: [0, 0],
  " ": [0, 0],
};

/** A second tap on the same cell within this time is part of the first. Not every browser counts taps itself. */
const DOUBLE_TAP_MS = 350;

/**
 * Returns the cursor, which is kept up to date. Its `x` and `y` are the exact place of the pointer.
 * @param {SVGSVGElement} el
 * @param {{ rows: number, cols: number, gravity?: boolean }} shape It may change. With gravity, above a column is in it.
 * @param {() => void} onPoint
 * @param {(() => void) | undefined} onPick Without it, the board is only looked at.
 * @param {{ canDrag: () => boolean, onDrag: (from: Cell) => void, onDrop: () => void }} [dragging] Each is about the
 *   cursor's cell. A drag that is dropped off the board or cancelled has the cursor off.
 */
export function followPointer(el, shape, onPoint, onPick, dragging) {
  const cursor = { row: shape.rows >> 1, col: shape.cols >> 1, x: 0, y: 0, isOn: false, isDragging: false };
  if (!onPick) return cursor;
  /** The cell that is pressed, if it can be dragged. @type {Cell | null} */
  let pressed = null;
  let [isTouch, wasDragged, lastTap] = [false, false, { cell: "", at: 0 }];

  /** @param {MouseEvent} event */
  function aim(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(el.getScreenCTM()?.inverse());
    Object.assign(cursor, { x, y, isOn: x >= 0 && x < shape.cols && y < shape.rows && (y >= 0 || !!shape.gravity) });
    if (cursor.isOn) [cursor.row, cursor.col] = [Math.max(0, Math.floor(y)), Math.floor(x)];
  }

  /** @param {PointerEvent} event */
  function down(event) {
    aim(event);
    [isTouch, wasDragged] = [event.pointerType === "touch", false];
    pressed = event.button === 0 && cursor.isOn && dragging?.canDrag() ? { row: cursor.row, col: cursor.col } : null;
    if (pressed) el.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    aim(event);
    // Within its own cell, a press that slips a little is still a click.
    if (pressed && !cursor.isDragging) {
      cursor.isDragging = cursor.row !== pressed.row || cursor.col !== pressed.col;
      if (cursor.isDragging) dragging?.onDrag(pressed);
    }
    onPoint();
  }

  /** @param {PointerEvent} event */
  function up(event) {
    [pressed, wasDragged, cursor.isDragging] = [null, cursor.isDragging, false];
    if (!wasDragged) return;
    if (event.type === "pointerup") aim(event);
    else cursor.isOn = false;
    dragging?.onDrop();
    onPoint();
  }

  /**
   * A bot can answer between the two clicks of a double-click, so the second must not count.
   * @param {MouseEvent} event
   */
  function click(event) {
    aim(event);
    const tap = { cell: `${cursor.row},${cursor.col}`, at: event.timeStamp };
    const isRepeat = tap.cell === lastTap.cell && (isTouch ? tap.at - lastTap.at < DOUBLE_TAP_MS : event.detail > 1);
    lastTap = tap;
    if (cursor.isOn && !isRepeat && !wasDragged) onPick?.();
    onPoint();
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const within = (/** @type {number} */ value, /** @type {number} */ count) =>
      Math.max(0, Math.min(count - 1, value));
    Object.assign(cursor, {
      row: within(cursor.row + step[0], shape.rows),
      col: within(cursor.col + step[1], shape.cols),
      isOn: true,
    });
    if (!event.key.startsWith("Arrow") && !event.repeat) onPick?.();
    onPoint();
  }

  el.tabIndex = 0;
  el.addEventListener("keydown", press);
  el.addEventListener("pointerdown", down);
  el.addEventListener("pointermove", move);
  el.addEventListener("pointerup", up);
  el.addEventListener("pointercancel", up);
  el.addEventListener("click", click);
  // A finger on a piece drags the piece. Anywhere else, it scrolls the page.
  if (dragging) el.addEventListener("touchmove", (event) => pressed && event.preventDefault(), { passive: false });
  el.addEventListener("pointerleave", () => [(cursor.isOn = false), onPoint()]);
  return cursor;
}
