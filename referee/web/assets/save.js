// Saving one game as a page of its own.
import { h } from "dom.js";
import { forfeitsOf } from "result.js";

/** Has the browser save this page with only this game in it. @param {Game} game */
function saveAlone(game) {
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  copy.querySelectorAll("script[src]").forEach((script) => script.remove());
  // If the host sends a security policy of its own, the browser empties these attributes.
  copy.querySelectorAll("script").forEach((script) => script.setAttribute("nonce", script.nonce ?? ""));
  copy.removeAttribute("style");
  copy.querySelector("#app")?.replaceChildren();
  copy.querySelector("#setting")?.replaceChildren(JSON.stringify({ game }).replaceAll("<", "\\u003c"));
  const href = URL.createObjectURL(new Blob([`<!doctype html>\n${copy.outerHTML}`], { type: "text/html" }));
  h("a", { href, download: `game-${game.id}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** A private game with only what the bot in one seat wrote, or none. @param {Game} game @param {number} seat From 0, or -1. */
function forSharing(game, seat) {
  // The evidence quotes every bot that forfeited.
  const isOwnForfeit = forfeitsOf(game).every((forfeit) => forfeit.seat === seat + 1);
  const logs = game.logs?.map((log, index) => (index === seat ? log : null));
  return { ...game, logs, detail: isOwnForfeit ? game.detail : undefined, private: undefined };
}

/** The button that saves a game. For a private game, it comes with a choice of the logs. @param {Game} game */
export function saveControls(game) {
  const all = `${game.players.length > 2 ? "All" : "Both"} logs, for staff`;
  const choices = ["No logs", ...game.players.map((name) => `Only the log of ${name}`), all];
  const logs = h(
    "select",
    { "aria-label": "Logs to save" },
    choices.map((text) => h("option", {}, text)),
  );
  const save = () =>
    saveAlone(
      game.private && logs.selectedIndex < choices.length - 1 ? forSharing(game, logs.selectedIndex - 1) : game,
    );
  return h(
    "div",
    { class: "controls save" },
    h("button", { type: "button", onclick: save }, "Save as one file"),
    game.private && logs,
  );
}
