// The players in a game's heading: who is out, and how much time each bot has left.
import { playerTag, seatAt } from "board.js";
import { duration, fill, h } from "dom.js";

/** What is left on a clock, rounded down to a tenth of a second if it is more than a second. @param {number} ms */
function clockText(ms) {
  return duration(ms < 1000 ? ms : ms - (ms % 100));
}

/** The limit on the move after `ply` others. @param {Moves} game @param {number} ply */
export function limitText(game, ply) {
  return game.limits_ms ? clockText(game.limits_ms[ply]) : duration(game.time_ms);
}

/** Under a clock or a bank: the limit on a seat's next move. @param {Moves} game @param {number} seat @param {number} ply */
function timeLeft(game, seat, ply) {
  if (!game.limits_ms) return undefined;
  while (ply < game.moves.length && seatAt(game, ply) !== seat) ply++;
  return ply < game.moves.length ? game.limits_ms[ply] : game.last_limits_ms?.[seat];
}

/**
 * @param {Moves} game
 * @param {(name: string) => Child} nameOf
 * @param {(seat: number) => boolean} isTimed A person has no clock.
 */
export function playersHeading(game, nameOf, isTimed) {
  const notes = game.players.map(() => h("span", { class: "note" }));
  const tags = game.players.map((name, seat) => playerTag(game, seat, nameOf(name), notes[seat]));
  return {
    parts: tags.flatMap((tag, seat) => (seat ? [h("span", { class: "muted" }, "against"), tag] : [tag])),
    tags,
    /** @param {Moves} now @param {number} ply @param {Forfeit[]} forfeits */
    show(now, ply, forfeits) {
      notes.forEach((note, seat) => {
        const forfeit = forfeits.find((forfeit) => forfeit.seat === seat + 1 && forfeit.ply <= ply);
        const left = isTimed(seat) ? timeLeft(now, seat, ply) : undefined;
        const clock = left !== undefined && `${clockText(forfeit?.reason === "timeout" ? 0 : left)} left`;
        fill(note, forfeit && tags.length > 2 ? "out" : clock);
      });
    },
  };
}
