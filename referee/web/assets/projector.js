// The view for a room: the standings as they move, and then the playoff, game by game.
//
// The referee plays far faster than anyone can watch, so the page keeps its own place in the
// show, and reveals nothing that lies beyond it. That place and the pause are in the address.
import { createBoard, plugOf, sceneAt, seatAt } from "board.js";
import { bracket } from "bracket.js";
import { loadGame } from "data.js";
import { fill, h } from "dom.js";
import { leaderboard } from "leaders.js";
import { playersHeading } from "players.js";
import { forfeitsOf, resultText } from "result.js";
import { championBanner, progressBar, runHeading } from "standings.js";
import { option, setAddress, setOption } from "state.js";

/** A game lasts about this long, within these times for a move. Each is in milliseconds. */
const [GAME_MS, QUICKEST_MS, SLOWEST_MS] = [30000, 30, 900];
const [TABLE_MS, BEFORE_MS, AFTER_MS] = [15000, 2000, 4000];
/** The step before the first game, at which the qualifier's table is shown. */
const TABLE = -1;
const MOST_MATCHES = 8;
const LEAST_FONT_PERCENT = 45;

/** The playoff's games in the order of the show, as far as none is missing. @param {Run} run */
function gamesToShow(run) {
  const all = [];
  for (const match of run.matches) {
    all.push(...match.games.filter((game, index) => game.number === index + 1).map((game) => ({ match, game })));
    if (match.winner === null) break;
  }
  return all;
}

/**
 * The matches of the round in hand as the room knows them, or as many as fit around the current one.
 * @param {Run} run
 * @param {number} watched How many games the room has seen to their end.
 * @param {Match | undefined} current
 */
function knownMatches(run, watched, current) {
  const ids = new Set(
    gamesToShow(run)
      .slice(0, watched)
      .map(({ game }) => game.id),
  );
  const isOver = (/** @type {Match} */ match) => match.winner !== null && match.games.every((game) => ids.has(game.id));
  const inHand = current ?? run.matches.find((match) => !isOver(match)) ?? run.matches.at(-1);
  const played = run.matches.filter((match) => match.sides.length === 2);
  const round = played.filter((match) => match.round === inHand?.round);
  const before = played.filter((match) => match.round + 1 === inHand?.round && round.length <= 2);
  const first =
    Math.floor(
      Math.max(
        0,
        round.findIndex((match) => match === inHand),
      ) / MOST_MATCHES,
    ) * MOST_MATCHES;
  const shown = [...(before.length <= 2 ? before : []), ...round.slice(first, first + MOST_MATCHES)];
  return shown.map((match) =>
    isOver(match)
      ? match
      : { ...match, winner: null, decided_by: null, games: match.games.filter((game) => ids.has(game.id)) },
  );
}

/** @param {Run} run @param {number} step The index of the game to show, if the show has got past the table. @returns {View} */
export function projectorPage(run, step = TABLE) {
  // A step in the show of another run could be this one's champion.
  if (![run.id, ""].includes(option("run"))) step = TABLE;
  setOption("run", run.id);
  const [title, progress] = [h("div", { class: "contents" }), h("div", { class: "contents" })];
  const [scene, side, leaders] = [h("div", { class: "scene" }), h("div", { class: "aside" }), leaderboard()];
  /** The step's own timers and loads stop when this is aborted. */
  let showing = new AbortController();
  let [isPaused, isIdle, isResultShown] = [option("paused") !== "", false, false];
  /** What Skip does at this moment. */
  let skip = () => {};

  /** Waits for `ms` of time in which the show is not paused. It never ends if the step is left. @param {number} ms */
  function wait(ms, { signal } = showing) {
    const slice = Math.min(ms, 100);
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        if (!isPaused) ms -= slice;
        if (ms <= 0 || signal.aborted) clearInterval(timer);
        if (ms <= 0 && !signal.aborted) resolve(null);
      }, slice);
    });
  }

  function restartTimers() {
    showing.abort();
    return (showing = new AbortController()).signal;
  }

  /** Holds what is on the screen, and then goes on to the next step. @param {number} ms */
  function hold(ms) {
    restartTimers();
    skip = () => goTo(step + 1);
    wait(ms).then(skip);
  }

  /** @param {ReturnType<typeof gamesToShow>[0]} next @param {AbortSignal} signal */
  async function present({ match, game: { id, number, lightning } }, signal) {
    const game = await loadGame(id).catch(() => null);
    if (signal.aborted) return;
    if (!game) return void setTimeout(() => signal.aborted || goTo(step), AFTER_MS);
    const [board, caption] = [createBoard(game), h("p", { class: "result", "aria-live": "polite" })];
    const players = playersHeading(
      game,
      (name) => h("span", { class: "name" }, name),
      () => true,
    );
    const versus = h("div", { class: "versus" }, players.parts);
    players.show(game, 0, []);
    board.show(sceneAt(game, 0));
    fill(
      scene,
      h("h2", {}, `${match.title}, game ${number}${lightning ? " (lightning)" : ""}`),
      versus,
      board.el,
      caption,
    );
    const showResult = () => {
      board.show({ ...sceneAt(game, game.moves.length), line: game.line });
      players.show(game, game.moves.length, forfeitsOf(game));
      caption.textContent = resultText(game) + (game.ruled ? " A ruling has changed its score." : "");
      isResultShown = true;
      drawAround();
      hold(AFTER_MS);
    };
    skip = showResult;
    // The pace follows the board and not the game, whose length it would give away.
    const pace = Math.max(QUICKEST_MS, Math.min(SLOWEST_MS, GAME_MS / plugOf(game).usualPlies));
    await wait(BEFORE_MS);
    for (let ply = 1; ply <= game.moves.length; ply++) {
      players.show(game, ply, []);
      players.tags.forEach((tag, seat) => tag.classList.toggle("to-move", seat === seatAt(game, ply - 1)));
      board.show(sceneAt(game, ply));
      await wait(pace);
    }
    showResult();
  }

  function drawAround() {
    const matches =
      step === TABLE ? [] : knownMatches(run, step + Number(isResultShown), gamesToShow(run)[step]?.match);
    fill(title, runHeading(run));
    fill(progress, !run.matches.length && !run.finished && progressBar(run));
    fill(side, matches.length > 0 && bracket(run, matches, false));
    side.classList.toggle("crowded", matches.length > 4);
    fitBracket();
    leaders.show(run);
  }

  /** Makes the bracket's text as large as its space allows, up to the size that the style sheet gives. */
  function fitBracket() {
    const drawn = side.firstElementChild;
    for (let share = 100; drawn && share >= LEAST_FONT_PERCENT; share -= 5) {
      side.style.setProperty("--fit", `${share}%`);
      if (drawn.scrollHeight <= drawn.clientHeight) return;
    }
  }

  /** @param {number} to */
  function goTo(to) {
    const [games, signal] = [gamesToShow(run), restartTimers()];
    step = run.matches.length ? Math.max(TABLE, Math.min(to, games.length)) : TABLE;
    [isIdle, isResultShown, skip] = [step === TABLE ? !run.matches.length : !games[step], false, () => {}];
    setAddress(step === TABLE ? "#/projector" : `#/projector/${step}`);
    drawAround();
    if (step === TABLE) {
      const heading = run.matches.length
        ? "The final table of the qualifier"
        : run.finished
          ? "The final table"
          : "Standings";
      // The lines slide to their new places only if they stay on the page.
      if (scene.querySelector("h2")?.textContent !== heading)
        fill(scene, isIdle && championBanner(run), h("h2", {}, heading), leaders.el);
      if (!isIdle) hold(TABLE_MS);
    } else if (games[step]) {
      present(games[step], signal);
    } else {
      fill(
        scene,
        (run.finished && championBanner(run)) ||
          h("h2", {}, run.finished ? "The playoff is over." : "The next game is being played."),
      );
    }
  }

  function skipMatch() {
    const games = gamesToShow(run);
    goTo(step === TABLE ? 0 : Math.max(step, games.findLastIndex(({ match }) => match === games[step]?.match) + 1));
  }

  function togglePause() {
    isPaused = !isPaused;
    pauseButton.setAttribute("aria-pressed", String(isPaused));
    setOption("paused", isPaused ? "yes" : "");
  }

  /** @param {string} text @param {() => void} action */
  function button(text, action, kind = "") {
    // A button that was clicked gives up the focus, or Space would press it again and not pause.
    const el = h("button", { type: "button", class: kind }, text);
    el.onclick = (event) => [event.detail > 0 && el.blur(), action()];
    return el;
  }

  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  const pauseButton = button("Pause", togglePause);
  pauseButton.setAttribute("aria-pressed", String(isPaused));
  const controls = h(
    "div",
    { class: "controls" },
    button("Back", () => goTo(step - 1)),
    pauseButton,
    button("Skip", () => skip()),
    button("Skip the match", skipMatch),
    document.fullscreenEnabled && button("Full screen", fullScreen, "minor"),
    h("a", { href: "#/standings", class: "button" }, "Results"),
  );

  goTo(step);
  const sizes = new ResizeObserver(fitBracket);
  sizes.observe(side);
  return {
    title: "Projector",
    el: h(
      "div",
      { class: "projector" },
      h("div", { class: "top" }, title, progress, controls),
      h("div", { class: "floor" }, scene, side),
    ),
    update(fresh) {
      run = fresh;
      if (isIdle || !run.matches.length) goTo(step);
      else drawAround();
    },
    leave: () => [showing.abort(), sizes.disconnect()],
    onKey(event) {
      const actions = { ArrowRight: skip, ArrowLeft: () => goTo(step - 1), PageDown: skipMatch, " ": togglePause };
      const action = new Map(Object.entries(actions)).get(event.key);
      if (!action || (event.key === " " && event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      action();
    },
  };
}
