// Stepping through one game.
import { analysisSummary, markText } from "analysis.js";
import { createBoard, moveText, sceneAt, seatAt, seatToken } from "board.js";
import { paint } from "colours.js";
import { entrantLink } from "data.js";
import { card, duration, fill, h, iconButton, worded } from "dom.js";
import { infoFields } from "info.js";
import { limitText, playersHeading } from "players.js";
import { forfeitsOf, outTexts, resultText } from "result.js";
import { saveControls } from "save.js";
import { scoreCharts } from "scores.js";
import { setAddress } from "state.js";

const PLAY_ICON = "M4 2l10 6-10 6z";
const PAUSE_ICON = "M3 2h4v12H3zM9 2h4v12H9z";
const SWIPE_PIXELS = 40;

/** @param {Game} game */
function outcome(game) {
  const { ruled, players } = game;
  const scored =
    ruled &&
    (ruled.winner
      ? `a win for ${players[ruled.winner - 1]}`
      : ruled.reason === "no-start"
        ? "a loss for both"
        : "a draw");
  return [
    h("p", { class: "result" }, resultText(game)),
    scored && h("p", {}, `By a ruling, it is scored as ${scored}.`),
    game.counts === false && h("p", {}, "This game does not count in the standings."),
    game.detail && h("pre", { tabindex: 0 }, game.detail),
  ];
}

/**
 * @param {Game} game
 * @param {Run | null} run
 * @param {string} address The page's address, which the ply is added to.
 * @param {number | undefined} startPly
 * @returns {View}
 */
export function viewerPage(game, run, address, startPly) {
  const last = game.moves.length;
  const [board, scores] = [createBoard(game), scoreCharts(game, step)];
  const markAt = new Map(game.marks?.map((mark) => [mark.move, mark]));
  const forfeits = forfeitsOf(game);
  const timed = new Set([
    ...game.ms.flatMap((ms, index) => (ms === null ? [] : seatAt(game, index))),
    ...forfeits.map(({ seat }) => seat - 1),
  ]);
  const players = playersHeading(
    game,
    (name) => entrantLink(run, name),
    (seat) => timed.has(seat),
  );
  let [ply, timer, linking, swipeFrom] = [0, 0, 0, 0];

  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Move",
    oninput: () => step(slider.valueAsNumber),
  });
  const paces = [
    ["Slow", 1400],
    ["Normal", 650],
    ["Fast", 120],
  ].map(([name, ms]) => h("option", { value: ms, selected: name === "Normal" }, name));
  const pace = h("select", { "aria-label": "Speed" }, paces);
  const autoplay = iconButton("Play", PLAY_ICON, toggle);
  const [counter, now] = [h("span", { class: "counter" }), h("div", { class: "now", "aria-live": "polite" })];
  const entries = game.moves.map((move, index) => {
    const [mark, ms] = [markAt.get(index + 1), game.ms[index]];
    return h(
      "button",
      { type: "button", tabindex: -1, onclick: () => step(index + 1) },
      h("span", { class: "muted" }, index + 1),
      seatToken(game, seatAt(game, index)),
      h(
        "span",
        {},
        moveText(game, move),
        mark && h("b", { class: "slip", title: mark.text }, mark.proven ? " ??" : " ?"),
      ),
      h("span", { class: "muted" }, index < game.opening ? "given" : ms !== null && duration(ms)),
    );
  });
  const list = h("div", { class: "moves", tabindex: 0, role: "group", "aria-label": "The moves" }, entries);

  /** @param {number} to */
  function show(to) {
    entries[ply - 1]?.removeAttribute("aria-current");
    ply = Math.max(0, Math.min(last, to));
    const [mark, ms, entry] = [markAt.get(ply), game.ms[ply - 1], entries[ply - 1]];
    board.show({ ...sceneAt(game, ply), line: ply === last ? game.line : [], hint: mark?.better });
    players.show(game, ply, forfeits);
    scores.show(ply);
    slider.value = String(ply);
    counter.textContent = `${ply} / ${last}`;
    entry?.setAttribute("aria-current", "true");
    list.scrollTop = entry ? entry.offsetTop - list.clientHeight / 2 : 0;
    const time = ms == null ? "" : ` in ${duration(ms)} of ${limitText(game, ply - 1)}`;
    const played =
      ply &&
      `${game.players[seatAt(game, ply - 1)]} ${ply <= game.opening ? "is given" : "plays"} ${moveText(game, game.moves[ply - 1])}${time}.`;
    fill(
      now,
      h("p", {}, played || "The start of the game."),
      infoFields(game.info[ply - 1]),
      mark && h("p", { class: "slip" }, markText(mark)),
      outTexts(game, ply).map((text) => h("p", {}, text)),
      ply === last && outcome(game),
    );
    // Browsers limit how often an address may change.
    clearTimeout(linking);
    // Back changes the address a moment before this page is told to leave.
    const before = location.hash;
    linking = setTimeout(() => location.hash === before && setAddress(`${address}/${ply}`), 150);
  }

  /** @param {boolean} isOn */
  function setPlaying(isOn) {
    clearTimeout(timer);
    timer = isOn ? setTimeout(advance, Number(pace.value)) : 0;
    autoplay.querySelector("path")?.setAttribute("d", isOn ? PAUSE_ICON : PLAY_ICON);
    for (const name of ["title", "aria-label"]) autoplay.setAttribute(name, isOn ? "Pause" : "Play");
  }

  function advance() {
    show(ply + 1);
    setPlaying(ply < last);
  }

  function toggle() {
    if (!timer && ply === last) show(0);
    setPlaying(!timer);
  }

  /** @param {number} to */
  function step(to) {
    setPlaying(false);
    show(to);
  }

  const surface = /** @type {HTMLElement} */ (board.el);
  surface.classList.add("swipes");
  surface.onpointerdown = (event) => (swipeFrom = event.clientX);
  surface.onpointerup = (event) =>
    Math.abs(event.clientX - swipeFrom) > SWIPE_PIXELS && step(ply + Math.sign(swipeFrom - event.clientX));
  const controls = h(
    "div",
    { class: "controls" },
    iconButton("Start", "M2 2h2v12H2zM14 2v12L5 8z", () => step(0)),
    iconButton("Back", "M10.5 1.5l1.6 1.6L7.2 8l4.9 4.9-1.6 1.6L4 8z", () => step(ply - 1)),
    autoplay,
    iconButton("Forward", "M5.5 1.5L3.9 3.1 8.8 8l-4.9 4.9 1.6 1.6L12 8z", () => step(ply + 1)),
    iconButton("End", "M12 2h2v12h-2zM2 2v12l9-6z", () => step(last)),
    pace,
    h("div", { class: "scrub" }, slider, counter),
  );
  const occasion =
    game.occasion ?? (game.stage !== "play" && worded(game.stage) + (game.round ? `, round ${game.round}` : ""));
  const logs = game.logs?.map(
    (log, seat) =>
      !!log && h("details", {}, h("summary", {}, `What ${game.players[seat]} printed`), h("pre", { tabindex: 0 }, log)),
  );
  const side = card("", now, analysisSummary(game, step), last > 0 && list, logs, saveControls(game));
  const el = h(
    "div",
    {},
    h("h1", { class: "versus" }, players.parts),
    h(
      "p",
      { class: "muted" },
      [occasion, game.title, game.clock ?? `${duration(game.time_ms)} a move`].filter(Boolean).join(" · "),
    ),
    h("div", { class: "stage" }, h("div", {}, board.el, controls), side, scores.el),
  );
  paint(el, game.colours);
  show(startPly ?? last);

  return {
    title: [game.players.join(" against "), occasion].filter(Boolean).join(" · "),
    el,
    onShown: () => show(ply),
    leave: () => [timer, linking].forEach(clearTimeout),
    onKey(event) {
      const isOwn =
        event.target instanceof HTMLSelectElement ||
        (event.key === " " && /BUTTON|SUMMARY/.test(Object(event.target).tagName));
      const to = { ArrowLeft: ply - 1, ArrowRight: ply + 1, PageUp: ply - 10, PageDown: ply + 10, Home: 0, End: last }[
        event.key
      ];
      if (isOwn || (to === undefined && event.key !== " ")) return;
      event.preventDefault();
      if (to === undefined) toggle();
      else step(to);
    },
  };
}
