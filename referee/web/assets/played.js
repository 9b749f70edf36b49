// The list of the games that were played on the play page.
import { counted, fill, h } from "dom.js";

/** This many games are listed at first, and each press of the button adds as many. */
const BATCH = 20;

/** @param {PlayedGame} game */
function outcome({ result, players }) {
  if (!result) return "Unfinished";
  if (result.winner) return `${players[result.winner - 1]} won`;
  return result.reason === "no-start" ? `${players.length > 2 ? "All" : "Both"} lost` : "A draw";
}

/** @param {(token: string) => void} onDiscard */
export function gameList(onDiscard) {
  const list = h("ul", { class: "played" });
  const more = h("button", { type: "button", onclick: showMore }, "Show more");
  /** @type {PlayedGame[]} */
  let games = [];
  let count = BATCH;

  /** @param {PlayedGame} game */
  function item(game) {
    const { token, players, result } = game;
    const when = new Date(game.at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
    const link = h("a", { href: result ? `#/played/${token}` : `#/play/${token}` }, players.join(" against "));
    const facts = [outcome(game), counted(game.plies, "move"), game.title, when].join(" · ");
    const discard = !result && h("button", { type: "button", onclick: () => onDiscard(token) }, "Discard");
    return h("li", {}, h("div", {}, link, h("div", { class: "muted" }, facts)), discard);
  }

  function draw() {
    fill(list, games.slice(0, count).map(item));
    more.hidden = games.length <= count;
  }

  function showMore() {
    count += BATCH;
    draw();
    list.querySelectorAll("a")[count - BATCH]?.focus();
  }

  return {
    el: h("div", {}, list, more),
    /** @param {PlayedGame[]} latest */
    show(latest) {
      games = latest;
      draw();
    },
  };
}
