// The board of Connect-N. A cell is one unit square, and its stone has an X, an O, a # or a V on it.
import { fill, svg } from "dom.js";
import { followPointer } from "pointer.js";

/** Each seat's mark: what a screen reader calls it, and its path. */
const MARKS = [
  ["X", "M-.15-.15.15.15M.15-.15-.15.15"],
  ["O", "M-.17 0a.17.17 0 1 0 .34 0a.17.17 0 1 0-.34 0"],
  ["hash", "M-.09-.23v.46M.09-.23v.46M-.23-.09h.46M-.23.09h.46"],
  ["V", "M-.17-.15 0 .2.17-.15"],
];

/** @param {number} seat From 0. @param {Cell} cell */
export function stone(seat, { row, col }, kind = "") {
  return svg(
    "g",
    { class: `stone seat${seat} ${kind}`, transform: `translate(${col + 0.5} ${row + 0.5})` },
    svg("circle", { r: 0.41 }),
    svg("path", { class: "mark", d: MARKS[seat][1] }),
  );
}

/** @param {ConnectRules} rules @param {Cell} cell */
function stoneText(rules, { row, col }) {
  return rules.gravity ? `column ${col}` : `${row},${col}`;
}

/** Where each player's stones are, for a screen reader. @param {Scene<Cell>} scene */
function positionText({ moves, seatAt }) {
  const cells = MARKS.map(() => /** @type {string[]} */ ([]));
  moves.forEach(({ row, col }, ply) => cells[seatAt(ply)].push(`row ${row} column ${col}`));
  return cells.flatMap((own, seat) => (own.length ? `${MARKS[seat][0]} has ${own.join(", ")}.` : [])).join(" ");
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
  const [position, stones, marks, pointer] = [svg("desc"), svg("g"), svg("g"), svg("g")];
  const kind = `board ${rules.gravity ? "gravity" : "free"}`;
  const el = /** @type {SVGSVGElement} */ (
    svg("svg", { class: kind, viewBox, role: onPick ? "application" : "img" }, position, parts, stones, marks, pointer)
  );
  /** @type {Scene<Cell>} */
  let scene = { moves: [], seatAt: () => 0 };
  const pick = () => scene.legal?.length && onPick?.(cursor);
  const cursor = followPointer(el, rules, point, onPick && pick);
  const isAimedAt = (/** @type {Cell} */ move) => move.col === cursor.col && (rules.gravity || move.row === cursor.row);

  function point() {
    const move = cursor.isOn && scene.legal?.find(isAimedAt);
    const frame =
      cursor.isOn && !move && !!scene.legal?.length && ring(rules.gravity ? { ...cursor, row: 0 } : cursor, "cursor");
    fill(pointer, move ? stone(scene.seatAt(scene.moves.length), move, "ghost") : frame);
    const last = scene.moves.at(-1);
    const state = last
      ? `The last move was ${stoneText(rules, last)}, by ${MARKS[scene.seatAt(scene.moves.length - 1)][0]}.`
      : "It is empty.";
    const keys = onPick ? ` Arrows choose and Enter plays ${stoneText(rules, cursor)}.` : "";
    el.setAttribute("aria-label", `The board. ${state}${keys}`);
  }

  return {
    el,
    show(next) {
      // Stones that are there already stay, so that a step costs the same on any board.
      const differs = scene.moves.findIndex(
        (move, ply) =>
          move.row !== next.moves[ply]?.row ||
          move.col !== next.moves[ply]?.col ||
          scene.seatAt(ply) !== next.seatAt(ply),
      );
      const kept = differs < 0 ? scene.moves.length : differs;
      while (stones.children.length > kept) stones.lastChild?.remove();
      const isStep = next.moves.length === kept + 1;
      next.moves
        .slice(kept)
        .forEach((move, index) => stones.append(stone(next.seatAt(kept + index), move, isStep ? "new" : "")));
      scene = next;
      fill(position, positionText(next));
      const last = next.moves.at(-1);
      const line = next.line ?? [];
      stones.classList.toggle("won", line.length > 0);
      const winners = line.flatMap((cell) => [stone(next.seatAt(next.moves.length - 1), cell), ring(cell, "winning")]);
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
    sides: MARKS.map(([name]) => name),
    token: (seat) => stone(seat, { row: 0, col: 0 }),
    text: (move) => stoneText(rules, move),
    typed: ({ row, col }) => (rules.gravity ? `${col}` : `${row},${col}`),
    board: (onPick) => stoneBoard(rules, onPick),
  };
}
