// The board of a game in play, and the card beside it.
import { choiceOf, createBoard, moveText, plugOf, sceneAt, seatAt } from "board.js";
import { paint } from "colours.js";
import { card, duration, fill, h } from "dom.js";
import { infoFields } from "info.js";
import { isJustStarted } from "lobby.js";
import { crashCause, outputPanels } from "output.js";
import { limitText, playersHeading } from "players.js";
import { forfeitsOf, outTexts, resultText } from "result.js";
import { rotated } from "sides.js";

/** The most that a page may ask for. A game has more only if the server's own `--time` says so. */
const LONGEST_MOVE_MS = 30000;

/**
 * A request for a game like this one, which starts after its first `plies` moves.
 * @param {Playing} state
 * @param {number} plies
 */
function sameGame(state, plies) {
  return {
    game: choiceOf(state.rules, state.start).request,
    players: state.sides,
    time_ms: Math.min(state.time_ms, LONGEST_MOVE_MS),
    moves: state.moves.slice(0, plies).map(plugOf(state).typed).join(" "),
  };
}

/** How many of the moves a new game can start after. Nobody is out in it, so the turns must still go round. @param {Playing} state */
function reusableMoves(state) {
  return state.out?.[0]?.ply ?? state.moves.length;
}

/** The last move of a person, if it can be taken back. @param {Playing} state */
function undoPoint(state) {
  const to = [...state.moves.keys()].findLast((ply) => isPerson(state, ply));
  if (to === undefined) return undefined;
  const isAllowed = state.finished ? to <= reusableMoves(state) : to >= (state.out?.at(-1)?.ply ?? 0);
  return isAllowed ? to : undefined;
}

/** The terms that the board does not show. @param {Playing} state */
function termsText({ rules, clock }) {
  return ["exact" in rules && rules.exact && `Exactly ${rules.connect} in a row`, clock].filter(Boolean).join(" · ");
}

/** @param {Playing} state @param {number} ply */
function isPerson(state, ply) {
  return state.sides[seatAt(state, ply)].bot === null;
}

/** What is happening after `shown` moves. @param {Playing} state @param {number} shown */
function headline(state, shown) {
  const [name, isCurrent] = [state.players[seatAt(state, shown)], shown === state.moves.length];
  if (isCurrent && state.finished) return resultText(state.finished);
  if (isCurrent && state.stopped) return `The game has stopped: ${state.stopped.why}.`;
  if (state.preparing) return `Getting ${state.preparing} ready…`;
  return isPerson(state, shown) ? `${name} to move.` : `${name} is thinking…`;
}

/**
 * @param {string} token
 * @param {Playing} state
 * @param {GameActions} actions
 * @param {HTMLElement} trouble
 */
export function liveBoard(token, state, { send, another, retry, putAside }, trouble) {
  let shown = isJustStarted(token) ? state.opening : state.moves.length;
  /** The version whose objection is about an earlier try. */
  let dismissed = state.version;
  const order = (/** @type {object} */ action) => send(state.moves.length, action);
  const nearSeat = Number(state.sides[0].bot !== null && state.sides[1].bot === null);
  const board = createBoard(state, (move) => order({ action: "move", text: plugOf(state).typed(move) }), nearSeat);
  const surface = /** @type {SVGElement} */ (board.el.querySelector(".board"));
  const button = (/** @type {string} */ text, /** @type {() => void} */ onclick) =>
    h("button", { type: "button", onclick }, text);
  const buttons = {
    retry: button("Try again", retry),
    goOn: button("Go on in a new game", () => another(sameGame(state, reusableMoves(state)))),
    undo: button("Undo", undo),
    hint: button("Hint", () => order({ action: "hint" })),
    reset: button("Reset", () => another(sameGame(state, 0))),
    swap: button("Swap sides", () => another({ ...sameGame(state, 0), players: rotated(state.sides) })),
    other: button("New game", putAside),
    skip: button("Skip ahead", () => [(shown = state.moves.length), draw()]),
  };
  const players = playersHeading(
    state,
    (name) => h("span", { class: "name" }, name),
    (seat) => state.sides[seat].bot !== null,
  );
  const [status, output] = [h("div", { class: "now", "aria-live": "polite" }), outputPanels(state.players)];

  function undo() {
    const to = undoPoint(state) ?? 0;
    // A game that is over has been recorded, so going back in it starts another.
    if (state.legal.length && to >= state.opening) order({ action: "undo", to });
    else another(sameGame(state, to));
  }

  function draw() {
    const { moves } = state;
    shown = Math.min(shown, moves.length);
    const isCurrent = shown === moves.length;
    const [finished, stopped, legal] = isCurrent ? [state.finished, state.stopped, state.legal] : [null, null, []];
    const pictures = state.finished?.pictures ?? state.pictures;
    board.show({
      ...sceneAt(state, shown),
      pictures,
      legal,
      line: finished?.line,
      hint: isCurrent ? state.hint : null,
    });
    players.show(state, shown, finished ? forfeitsOf(finished) : (state.out ?? []));
    players.tags.forEach((tag, seat) => tag.classList.toggle("to-move", !finished && seat === seatAt(state, shown)));
    surface.classList.toggle("ready", legal.length > 0);
    const focused = Object.values(buttons).find((el) => el === document.activeElement);
    buttons.undo.disabled = undoPoint(state) === undefined || !(legal.length || finished);
    [buttons.hint.disabled, buttons.hint.hidden] = [!legal.length, !state.has_hints];
    buttons.retry.hidden = !stopped;
    buttons.goOn.hidden = !stopped?.needs_new_game;
    const from = reusableMoves(state) < moves.length ? ` from move ${reusableMoves(state) + 1}` : "";
    fill(buttons.goOn, `Go on${from} in a new game`);
    buttons.swap.hidden = !finished && moves.length >= state.players.length;
    buttons.skip.hidden = moves.length - shown < 3;
    // A browser drops the keyboard's focus when its button goes out of use.
    if (focused?.disabled || focused?.hidden) surface.focus({ preventScroll: true });
    output.explain(finished?.detail ?? stopped?.detail ?? "");
    const [ms, objection] = [state.ms[shown - 1], state.version !== dismissed && state.objection];
    const time = ms == null ? "" : `, in ${duration(ms)}${state.clock ? ` of ${limitText(state, shown - 1)}` : ""}`;
    fill(
      status,
      h("p", { class: "result" }, headline(state, shown)),
      outTexts(state, shown).map((text) => h("p", {}, text)),
      isCurrent && crashCause(state),
      !!objection && h("p", { class: "slip" }, `That move is illegal: ${objection}.`),
      shown > 0 && h("p", { class: "muted" }, `Move ${shown} was ${moveText(state, moves[shown - 1])}${time}.`),
      infoFields(state.info[shown - 1]),
      isCurrent && state.hint && h("p", {}, `Try ${moveText(state, state.hint)}.`),
      finished && h("p", {}, h("a", { href: `#/played/${token}/0` }, "Replay this game")),
    );
  }

  function dismiss() {
    if (!state.objection || dismissed === state.version) return;
    dismissed = state.version;
    draw();
  }

  for (const kind of ["pointerdown", "keydown"]) surface.addEventListener(kind, dismiss);
  const side = card("", trouble, status, h("div", { class: "controls" }, Object.values(buttons)), output.parts);
  const el = h(
    "div",
    { class: "live" },
    h("h1", { class: "versus" }, players.parts),
    !!termsText(state) && h("p", { class: "muted" }, termsText(state)),
    h("div", { class: "stage" }, board.el, side),
  );
  paint(
    el,
    state.sides.map((chosen) => chosen.colour),
  );
  draw();
  output.show(state);
  return {
    el,
    surface,
    step: () => shown < state.moves.length && [shown++, draw()],
    /** @param {Playing} next */
    show(next) {
      const isChanged = next.version !== state.version;
      state = next;
      output.show(state);
      if (!isChanged) return;
      if (shown < state.moves.length && isPerson(state, shown)) shown++;
      draw();
    },
  };
}
