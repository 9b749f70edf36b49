// The board of chess. A square is one unit, and what each side has captured lies on its own edge.
import { fill, svg } from "dom.js";
import { isWhite, piece, pieceName } from "pieces.js";
import { followPointer } from "pointer.js";

const USUAL_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
/** The squares in reading order. */
const SQUARES = [..."87654321"].flatMap((rank) => [..."abcdefgh"].map((file) => file + rank));

/** The letter on each occupied square after `moves`, and those that were captured. @param {string} fen @param {Step[]} moves */
function chessPosition(fen, moves) {
  const letters = [
    ...fen
      .split(" ")[0]
      .replace(/\d/g, (gap) => ".".repeat(Number(gap)))
      .replaceAll("/", ""),
  ];
  const standing = new Map(letters.flatMap((letter, index) => (letter === "." ? [] : [[SQUARES[index], letter]])));
  const captured = [];
  for (const { from, to } of moves) {
    captured.push(...(standing.get(to) ?? ""));
    standing.set(to, standing.get(from) ?? "").delete(from);
  }
  const order = (/** @type {string} */ letter) => "kqrbnp".indexOf(letter.toLowerCase());
  return { standing, captured: captured.sort((a, b) => order(a) - order(b)) };
}

/**
 * @param {string} fen
 * @param {((move: Step) => void) | undefined} onPick
 * @param {boolean} isTurned Whether Black is at the bottom.
 * @returns {Board<Step>}
 */
function chessBoard(fen, onPick, isTurned) {
  const squares = isTurned ? SQUARES.toReversed() : SQUARES;
  const place = (/** @type {string} */ name) => ({ x: squares.indexOf(name) % 8, y: squares.indexOf(name) >> 3 });
  const tile = (/** @type {string} */ name, /** @type {string} */ kind) =>
    svg("rect", { class: kind, ...place(name), width: 1, height: 1 });
  const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
    svg("text", { x, y, "font-size": 0.26 }, text);
  const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => [
    label(squares[n][0], n + 0.5, 8.2),
    label(squares[8 * n][1], -0.2, n + 0.5),
  ]);
  const tiles = squares.map((name, index) => tile(name, (index + (index >> 3)) % 2 ? "dark" : "light"));
  const [marks, pieces, trophies, pointer] = [
    svg("g"),
    svg("g", { class: "men" }),
    svg("g", { class: "captured" }),
    svg("g"),
  ];
  const attributes = { class: "board chess", viewBox: "-0.4 -0.65 8.5 9.65", role: onPick ? "application" : "img" };
  const el = /** @type {SVGSVGElement} */ (svg("svg", attributes, tiles, edges, marks, pieces, trophies, pointer));
  /** @type {Scene<Step>} */
  let scene = { moves: [], seatAt: () => 0 };
  let [{ standing }, held] = [chessPosition(fen, []), ""];
  const aimed = () => squares[8 * cursor.row + cursor.col];
  /** Even a piece that cannot move may be picked up, so that the referee can say why it cannot. */
  const canHold = () => !!scene.legal?.length && standing.has(aimed());
  const isMovers = (/** @type {string} */ name) =>
    standing.has(name) &&
    isWhite(standing.get(name) ?? "") === isWhite(standing.get(scene.legal?.[0]?.from ?? "") ?? "");
  const cursor = followPointer(el, { rows: 8, cols: 8 }, point, onPick && pick, {
    canDrag: canHold,
    onDrag: ({ row, col }) => (held = squares[8 * row + col]),
    onDrop: putDown,
  });

  function pick() {
    if (held && (held === aimed() || !isMovers(aimed()))) putDown();
    else held = canHold() ? aimed() : "";
  }

  function putDown() {
    const from = held;
    held = "";
    if (from && cursor.isOn && from !== aimed()) onPick?.({ from, to: aimed() });
  }

  function point() {
    const targets = (scene.legal ?? [])
      .filter((move) => move.from === held)
      .map(({ to }) => {
        const [{ x, y }, isCapture] = [place(to), standing.has(to)];
        return svg("circle", {
          class: isCapture ? "prey" : "target",
          cx: x + 0.5,
          cy: y + 0.5,
          r: isCapture ? 0.45 : 0.14,
        });
      });
    const carried = cursor.isDragging && standing.get(held);
    [...standing.keys()].forEach((name, index) =>
      pieces.children[index]?.classList.toggle("lifted", !!carried && name === held),
    );
    fill(
      pointer,
      !!held && tile(held, "held"),
      targets,
      cursor.isOn && !!scene.legal?.length && tile(aimed(), "cursor"),
      !!carried && piece(carried, cursor.x - 0.5, cursor.y - 0.5),
    );
    const [last, letter] = [scene.moves.at(-1), standing.get(aimed())];
    const state = last ? ` The last move was ${last.from} to ${last.to}.` : "";
    const keys = ` Arrows choose and Enter ${held ? `moves ${held} to` : "picks up"} ${aimed()}, ${letter ? pieceName(letter) : "empty"}.`;
    el.setAttribute("aria-label", `The board.${state}${onPick ? keys : ""}`);
  }

  /** @param {Step} move */
  function arrow({ from, to }) {
    const [start, end] = [place(from), place(to)];
    const [across, down] = [end.x - start.x, end.y - start.y];
    const neck = Math.hypot(across, down) - 0.35;
    const transform = `translate(${start.x + 0.5} ${start.y + 0.5}) rotate(${(180 * Math.atan2(down, across)) / Math.PI})`;
    return svg("path", { class: "arrow", transform, d: `M.25-.07H${neck}v-.14l.35.21-.35.21v-.14H.25z` });
  }

  return {
    el,
    show(next) {
      const [position, last] = [chessPosition(fen, next.moves), next.moves.at(-1)];
      if (next.moves.length !== scene.moves.length || !next.legal?.length) held = "";
      [scene, standing] = [next, position.standing];
      const isWon = position.captured[0]?.toLowerCase() === "k";
      fill(marks, last && [tile(last.from, "moved"), tile(last.to, isWon ? "decided" : "moved")]);
      fill(
        pieces,
        [...standing].map(([name, letter]) => piece(letter, place(name).x, place(name).y)),
      );
      const rows = [true, false].flatMap((white) => {
        const lost = position.captured.filter((letter) => isWhite(letter) === white);
        const gap = Math.min(0.48, 7.5 / lost.length);
        return lost.map((letter, index) => piece(letter, gap * index, white === isTurned ? 8.4 : -0.62, 0.58));
      });
      fill(trophies, rows, next.hint && arrow(next.hint));
      point();
    },
  };
}

/** @param {string | null | undefined} start @returns {Plug<Step>} */
export function chessPlug(start) {
  const fen = start ?? USUAL_FEN;
  const text = (/** @type {Step} */ move) => move.from + move.to;
  return {
    rows: 8,
    cols: 8,
    usualPlies: 75,
    firstSeat: Number(fen.split(" ")[1] === "b"),
    sides: ["White", "Black"],
    token: (seat) => piece(seat ? "k" : "K"),
    text,
    typed: text,
    board: (onPick, nearSeat) => chessBoard(fen, onPick, nearSeat === 1),
  };
}
