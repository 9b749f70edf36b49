// How a game ended, and why a player is out, in words.
import { duration } from "dom.js";

const FAULTS = ["timeout", "illegal-move", "bad-reply", "crash", "memory", "no-start"];

/** The forfeits of a game that is over. In a game of two, only the result tells of them. @param {Game} game @returns {Forfeit[]} */
export function forfeitsOf({ out, result: { winner, reason }, moves }) {
  const losers = FAULTS.includes(reason) ? [1, 2].filter((seat) => seat !== winner) : [];
  return out ?? losers.map((seat) => ({ seat, ply: moves.length, reason }));
}

/**
 * What a bot did wrong.
 * @param {Moves} game
 * @param {Forfeit} forfeit
 * @param {string} who
 * @param {string} reply What to call the bot's reply.
 */
function faultText(game, { seat, ply, reason }, who, reply) {
  const move = `move ${ply + 1}`;
  /** @type {Record<string, string>} */
  const stories = {
    timeout: `${who} did not answer ${move} within ${duration(game.last_limits_ms?.[seat - 1] ?? game.time_ms)}`,
    "illegal-move": `${reply} at ${move} was not a legal move`,
    "bad-reply": `${reply} at ${move} could not be read`,
    crash: `${who} crashed at ${move}`,
    memory: `${who} went over its memory limit at ${move}`,
    "no-start": `${who} did not start`,
  };
  return stories[reason] ?? reason;
}

/** A sentence for each of three or four players who is out after `ply` moves. @param {Moves} game @param {number} ply */
export function outTexts(game, ply) {
  return (game.out ?? [])
    .filter((forfeit) => forfeit.ply <= ply)
    .map((forfeit) => `${game.players[forfeit.seat - 1]} is out: ${faultText(game, forfeit, "it", "its reply")}.`);
}

/** Who won and why. @param {Game} game */
export function resultText(game) {
  const { result, players, moves, times, score } = game;
  const winner = result.winner && players[result.winner - 1];
  if (FAULTS.includes(result.reason)) {
    if (players.length > 2) return winner ? `${winner} wins as the last player left.` : "All lose: nobody started.";
    if (!winner) return "Both lose: neither started.";
    const [forfeit] = forfeitsOf(game);
    const loser = players[forfeit.seat - 1];
    const spent =
      result.reason === "timeout" && times
        ? ` It was charged ${times[0]} ms, with ${times[2]} ms of CPU time in ${times[1]} ms.`
        : "";
    return `${winner} wins: ${faultText(game, forfeit, loser, `the reply of ${loser}`)}.${spent}`;
  }
  /** @type {Record<string, string>} */
  const stories = {
    line: `${winner} wins with a line.`,
    "full-board": "A draw: the board is full.",
    "king-captured": `${winner} wins by capturing the king.`,
    "move-limit": `A draw: the limit of ${moves.length} moves is reached.`,
    "no-moves": "A draw: the side to move has no move.",
    rules: `${winner ? `${winner} wins` : "A draw"}${score ? `: ${score.replace(/\.$/, "")}` : ""}.`,
  };
  return stories[result.reason] ?? result.reason;
}
