// A game's board and its players, whatever the game.
import { chessPlug } from "chess.js";
import { h, svg } from "dom.js";
import { picturePlug } from "picture.js";
import { connectPlug } from "stones.js";

/** Past this many cells a side, a board can be enlarged and scrolled. */
const SMALL_SIDE = 19;

/** All that the pages know of a game's rules. @param {Moves} game @returns {Plug<any>} */
export function plugOf(game) {
  const { rules, start } = game;
  if ("options" in rules) return picturePlug(game);
  return rules.game === "chess" ? chessPlug(start) : connectPlug(rules);
}

/**
 * How the play page asks for a game, and what it lets a person change about it.
 * @param {Rules} rules
 * @param {string | null} [start]
 * @returns {{ request: object, board?: ConnectRules, sides?: string[], canBeSetUp?: boolean }}
 */
export function choiceOf(rules, start) {
  if ("options" in rules) return { request: { rules: rules.game } };
  if (rules.game === "chess")
    return { request: { preset: "chess", fen: start }, sides: ["White", "Black"], canBeSetUp: true };
  const { rows, cols, connect, gravity, exact } = rules;
  return { request: { rows, cols, connect, gravity, exact }, board: rules };
}

/**
 * @param {Moves} game
 * @param {(move: Move) => void} [onPick]
 * @param {number} nearSeat The seat, from 0, from whose side it is seen.
 * @returns {Board<Move>}
 */
export function createBoard(game, onPick, nearSeat = 0) {
  const plug = plugOf(game);
  const board = plug.board(onPick, nearSeat);
  const frame = h("div", { class: "board-frame" }, board.el);
  frame.style.setProperty("--cols", String(plug.cols));
  const zoom = h("button", { type: "button", class: "zoom", "aria-pressed": "false" }, "Zoom");
  zoom.onclick = () => zoom.setAttribute("aria-pressed", String(frame.classList.toggle("zoomed")));
  return {
    el: h("div", { class: "board-area" }, frame, Math.max(plug.rows, plug.cols) > SMALL_SIDE && zoom),
    show: board.show,
  };
}

/** @param {Moves} game @param {Move} move */
export function moveText(game, move) {
  return plugOf(game).text(move);
}

/** The seat, from 0, that makes the move after `ply` others. @param {Moves} game @param {number} ply */
export function seatAt(game, ply) {
  const seat = ply === game.moves.length ? game.mover : game.seats?.[ply];
  return seat ? seat - 1 : (plugOf(game).firstSeat + ply) % 2;
}

/** What the board shows after `ply` moves. @param {Moves} game @param {number} ply @returns {Scene<Move>} */
export function sceneAt(game, ply) {
  return { moves: game.moves.slice(0, ply), seatAt: (ply) => seatAt(game, ply) };
}

/** A seat's piece. @param {Moves} game @param {number} seat From 0. */
export function seatToken(game, seat) {
  const plug = plugOf(game);
  return svg("svg", { viewBox: "0 0 1 1", role: "img", "aria-label": plug.sides[seat] }, plug.token(seat));
}

/** A seat's piece, and the name of its player. @param {Moves} game @param {number} seat From 0. @param {Child[]} name */
export function playerTag(game, seat, ...name) {
  return h("span", { class: "player" }, seatToken(game, seat), name);
}
