// The board of Connect-N. A cell is one unit square, and its stone has an X or an O on it.
import { fill, svg } from "dom.js";
import { followPointer } from "pointer.js";

/** @param {number} seat From 0. @param {Cell} cell */
export function stone(seat, { row, col }, kind = "") {
  const mark = seat
    ? svg("circle", { class: "mark", r: 0.17 })
    : svg("path", { class: "mark", d: "M-.15-.15.15.15M.15-.15-.15.15" });
  return svg(
    "g",
    { class: `stone seat${seat} ${kind}`, transform: `translate(${col + 0.5} ${row + 0.5})` },
    svg("circle", { r: 0.41 }),
    mark,
  );
}

/** @param {ConnectRules} rules @param {Cell} cell */
function stoneText(rules, { row, col }) {
  return rules.gravity ? `column ${col}` : `${row},${col}`;
}

/** @param {{ rows: number, cols: number, gravity: boolean }} shape */
export function emptyBoard({ rows, cols, gravity }) {
  const side = Math.max(rows, cols);
  const [every, size] = [side > 32 ? 4 : side > 19 ? 2 : 1, Math.min(0.12 + side * 0.022, 1.4)];
  const numbers = (/** @type {number} */ count) => [...Array(count).keys()].filter((number) => number % every === 0);
  const label = (/** @type {number} */ number, /** @type {number} */ x, /** @type {number} */ y) =>
    svg("text", { x, y, "font-size": size }, number);
  const gap = side > 19 ? 0.05 : side > 5 ? 0.03 : 0.015;
  const inner = 1 - 2 * gap;
  let holes = "";
  for (let cell = 0; cell < rows * cols; cell++) {
    const [x, y] = [cell % cols, Math.floor(cell / cols)];
    holes += gravity
      ? `M${x + 0.09} ${y + 0.5}a.41.41 0 1 0 .82 0a.41.41 0 1 0-.82 0`
      : `M${x + gap} ${y + gap}h${inner}v${inner}h${-inner}z`;
  }
  const parts = [
    svg("rect", { class: "frame", x: -0.06, y: -0.06, width: cols + 0.12, height: rows + 0.12, rx: 0.14 }),
    svg("path", { class: "holes", d: holes }),
    ...numbers(cols).map((col) => label(col, col + 0.5, -0.1 - size * 0.6)),
    ...numbers(rows).map((row) => label(row, -0.1 - size * 0.75, row + 0.5)),
  ];
  const margin = 0.15 + size * 1.4;
  return { parts, viewBox: `${-margin} ${-margin} ${cols + margin + 0.12} ${rows + margin + 0.12}` };
}

/** @param {Cell} cell @param {string} kind */
export function ring({ row, col }, kind, r = 0.43) {
  return svg("circle", { class: kind, cx: col + 0.5, cy: row + 0.5, r });
}

/**
 * @param {ConnectRules} rules
 * @param {(move: Cell) => void} [onPick]
 * @returns {Board<Cell>}
 */
function stoneBoard(rules, onPick) {
  const { parts, viewBox } = emptyBoard(rules);
  const [stones, marks, pointer] = [svg("g"), svg("g"), svg("g")];
  const kind = `board ${rules.gravity ? "gravity" : "free"}`;
  const el = /** @type {SVGSVGElement} */ (
    svg("svg", { class: kind, viewBox, role: onPick ? "application" : "img" }, parts, stones, marks, pointer)
  );
  /** @type {Scene<Cell>} */
  let scene = { moves: [] };
  const pick = () => scene.legal?.length && onPick?.(cursor);
  const cursor = followPointer(el, rules, point, onPick && pick);
  const isAimedAt = (/** @type {Cell} */ move) => move.col === cursor.col && (rules.gravity || move.row === cursor.row);

  function point() {
    const move = cursor.isOn && scene.legal?.find(isAimedAt);
    const frame =
      cursor.isOn && !move && !!scene.legal?.length && ring(rules.gravity ? { ...cursor, row: 0 } : cursor, "cursor");
    fill(pointer, move ? stone(scene.moves.length % 2, move, "ghost") : frame);
    const last = scene.moves.at(-1);
    const state = last ? `The last move was ${stoneText(rules, last)}.` : "It is empty.";
    const keys = onPick ? ` Arrows choose and Enter plays ${stoneText(rules, cursor)}.` : "";
    el.setAttribute("aria-label", `The board. ${state}${keys}`);
  }

  return {
    el,
    show(next) {
      // Stones that are there already stay, so that a step costs the same on any board.
      const differs = scene.moves.findIndex(
        (move, ply) => move.row !== next.moves[ply]?.row || move.col !== next.moves[ply]?.col,
      );
      const kept = differs < 0 ? scene.moves.length : differs;
      while (stones.children.length > kept) stones.lastChild?.remove();
      const isStep = next.moves.length === kept + 1;
      next.moves
        .slice(kept)
        .forEach((move, index) => stones.append(stone((kept + index) % 2, move, isStep ? "new" : "")));
      scene = next;
      const last = next.moves.at(-1);
      const line = next.line ?? [];
      stones.classList.toggle("won", line.length > 0);
      const winners = line.flatMap((cell) => [stone((next.moves.length + 1) % 2, cell), ring(cell, "winning")]);
      // On a large board a ring of one cell is lost.
      const radius = Math.max(rules.rows, rules.cols) / 25;
      const halo = next.hint && radius > 0.7 && ring(next.hint, "halo", radius);
      fill(marks, winners, last && ring(last, "last"), next.hint && ring(next.hint, "hint"), halo);
      point();
    },
  };
}

/** @param {ConnectRules} rules @returns {Plug<Cell>} */
export function connectPlug(rules) {
  return {
    rows: rules.rows,
    cols: rules.cols,
    usualPlies: (rules.rows * rules.cols) / 2,
    firstSeat: 0,
    sides: ["X", "O"],
    token: (seat) => stone(seat, { row: 0, col: 0 }),
    text: (move) => stoneText(rules, move),
    typed: ({ row, col }) => (rules.gravity ? `${col}` : `${row},${col}`),
    board: (onPick) => stoneBoard(rules, onPick),
  };
}
