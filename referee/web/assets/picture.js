// The board of a rules program's game: the grid or the text that the program drew, and a person's choice of move.
import { fill, h, svg } from "dom.js";
import { followPointer } from "pointer.js";
import { emptyBoard, ring, stone } from "stones.js";

/** The picture after `plies` moves. A stored one may list only its changes. @param {Picture[]} pictures @param {number} plies */
function pictureAt(pictures, plies) {
  let from = plies;
  while (from > 0 && pictures[from]?.changed) from--;
  const grid = (pictures[from]?.grid ?? []).map((row) => [...row]);
  for (const { changed } of pictures.slice(from + 1, plies + 1)) {
    for (const [row, col, value] of changed ?? []) grid[row][col] = value;
  }
  return { grid, text: pictures[plies]?.text ?? "" };
}

/** @param {Square[][]} grid */
function shapeOf(grid) {
  return { rows: grid.length, cols: Math.max(0, ...grid.map((row) => row.length)) };
}

/** @param {ListedMove} move @returns {move is Cell} */
function hasCell(move) {
  return [move.row, move.col].every((number) => Number.isInteger(number) && Number(number) >= 0);
}

/** As the terminal shows it. @param {ListedMove} move */
function notation(move) {
  const members = Object.entries(move);
  if (members.length === 2 && hasCell(move)) return `${move.row},${move.col}`;
  const plain = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  return members.map(([key, value]) => (value === true ? key : `${key}=${plain(value)}`)).join(",");
}

/** @param {Square} value @param {Cell} cell */
function square(value, cell) {
  if (typeof value === "number") return value > 0 && stone(value - 1, cell);
  const size = Math.min(0.55, 1.45 / [...value].length);
  return !!value && svg("text", { class: "figure", x: cell.col + 0.5, y: cell.row + 0.5, "font-size": size }, value);
}

/**
 * @param {Picture[]} known
 * @param {boolean} isNumbered
 * @param {(move: ListedMove) => void} [onPick]
 * @returns {Board<ListedMove>}
 */
function pictureBoard(known, isNumbered, onPick) {
  const [ground, pieces, pointer] = [svg("g"), svg("g"), svg("g")];
  const surface = /** @type {SVGSVGElement} */ (
    svg("svg", { class: "board free", role: onPick ? "application" : "img" }, ground, pieces, pointer)
  );
  const caption = h("pre", { tabindex: 0 });
  const menu = h("div", { class: "controls", tabindex: -1, role: "group", "aria-label": "The legal moves" });
  const shape = { rows: 0, cols: 0 };
  /** @type {Scene<ListedMove>} */
  let scene = { moves: [], seatAt: () => 0 };
  const cursor = followPointer(surface, shape, point, onPick && pick);
  const onGrid = () =>
    (scene.legal ?? []).filter(hasCell).filter(({ row, col }) => row < shape.rows && col < shape.cols);
  const at = (/** @type {Cell} */ cell) => onGrid().filter(({ row, col }) => row === cell.row && col === cell.col);

  function point() {
    const canPick = onGrid().length > 0;
    fill(pointer, cursor.isOn && canPick && ring(cursor, "cursor"));
    const last = scene.moves.at(-1);
    const state = last ? `The last move was ${notation(last)}.` : "It is the start.";
    const here = `${cursor.row},${cursor.col}`;
    const enter = at(cursor).length ? `Enter plays ${here}` : `${here} has no legal move`;
    const keys = canPick ? ` Arrows choose, and ${enter}.` : "";
    surface.setAttribute("aria-label", `The board. ${state}${keys}`);
  }

  /** A cell with several moves narrows the list to those. */
  function pick() {
    const moves = at(cursor);
    if (moves.length > 1) list(moves).querySelector("button")?.focus();
    else if (moves.length) onPick?.(moves[0]);
  }

  /** Lists `placed`, and the moves that have no cell. @param {ListedMove[]} placed */
  function list(placed) {
    /** @type {Set<ListedMove>} */
    const clickable = new Set(onGrid());
    const hadFocus = menu.contains(document.activeElement);
    const moves = [...placed, ...(scene.legal ?? []).filter((move) => !clickable.has(move))];
    const button = (/** @type {ListedMove} */ move) =>
      h(
        "button",
        { type: "button", onclick: (/** @type {MouseEvent} */ click) => click.detail < 2 && onPick?.(move) },
        notation(move),
      );
    fill(menu, moves.map(button));
    if (hadFocus) menu.focus({ preventScroll: true });
    return menu;
  }

  /** @param {Square[][]} grid */
  function reshape(grid) {
    const { rows, cols } = shapeOf(grid);
    surface.style.display = cols ? "" : "none";
    if (rows === shape.rows && cols === shape.cols) return;
    Object.assign(shape, { rows, cols });
    const { parts, viewBox } = emptyBoard({ rows, cols, gravity: false });
    fill(ground, parts);
    surface.setAttribute("viewBox", viewBox);
    surface.style.setProperty("--cols", String(cols));
  }

  /** Several lines may be a drawing, so they shrink to fit, and only a single line wraps. @param {string} text */
  function write(text) {
    const lines = text.trimEnd().split("\n");
    [caption.textContent, caption.hidden] = [text, !text];
    caption.classList.toggle("drawing", lines.length > 1);
    caption.classList.toggle("alone", !shape.cols);
    caption.style.setProperty("--lines", String(lines.length));
    caption.style.setProperty("--letters", String(Math.max(...lines.map((line) => line.length))));
  }

  return {
    el: h("div", { class: "picture" }, surface, caption, onPick && menu),
    show(next) {
      scene = next;
      const { grid, text } = pictureAt(next.pictures ?? known, next.moves.length);
      reshape(grid);
      // Rows and columns are numbered only if the moves name them.
      ground.classList.toggle("unnumbered", !(isNumbered ||= [...next.moves, ...(next.legal ?? [])].some(hasCell)));
      const last = next.moves.at(-1);
      fill(
        pieces,
        grid.flatMap((squares, row) => squares.map((value, col) => square(value, { row, col }))),
        last && hasCell(last) && ring(last, "last"),
        onGrid().map((cell) => ring(cell, "legal", 0.1)),
      );
      write(text || (last && !shape.cols ? `Move ${next.moves.length}: ${notation(last)}` : ""));
      list([]);
      point();
    },
  };
}

/** @param {Pick<Moves, "pictures" | "moves">} game @returns {Plug<ListedMove>} */
export function picturePlug({ pictures = [], moves }) {
  const escaped = (/** @type {string} */ sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return {
    ...shapeOf(pictures[0]?.grid ?? []),
    usualPlies: moves.length,
    firstSeat: 0,
    sides: ["X", "O"],
    token: (seat) => stone(seat, { row: 0, col: 0 }),
    text: notation,
    // Spaces and semicolons stand between the moves of a list.
    typed: (move) => JSON.stringify(move).replace(/[\s;]/g, escaped),
    board: (onPick) => pictureBoard(pictures, moves.some(hasCell), onPick),
  };
}
