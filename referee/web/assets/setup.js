// Choosing the board and the players of a game.
import { choiceOf } from "board.js";
import { h } from "dom.js";
import { allSideFields, choices, field, rotated } from "sides.js";

/** @type {Record<string, string>} */
const PRESET_NAMES = {
  connect4: "Connect Four",
  "connect-n": "Five on 9x9",
  gomoku: "Gomoku",
  tictactoe: "Tic-tac-toe",
  chess: "King-capture chess",
};

/** @param {Offer} offer */
export function setupForm(offer) {
  const preset = choices(
    offer.presets.map(({ name }) => [name, PRESET_NAMES[name] ?? name]),
    offer.presets[0].name,
  );
  const [rows, cols, connect] = [0, 1, 2].map(() => h("input", { type: "number", min: 1, max: 64, required: true }));
  const [gravity, exact] = [0, 1].map(() => h("input", { type: "checkbox" }));
  const time = choices(
    [
      [100, "0.1 s"],
      [1000, "1 s"],
      [3000, "3 s"],
      [10000, "10 s"],
    ],
    1000,
  );
  const shape = h(
    "div",
    { class: "shape" },
    field("Rows", rows),
    field("Columns", cols),
    field("In a row", connect),
    field("Gravity", gravity),
    h("label", { class: "exact" }, exact, h("span", {}, "Exact: a longer line does not win")),
  );
  const sides = allSideFields(offer);
  /** How many play Connect-N. Every other game is for two. */
  let count = 2;
  const seated = () => sides.slice(0, shape.hidden ? 2 : count);
  const add = h("button", { type: "button", onclick: () => recount(count + 1) }, "Add a player");
  const remove = h("button", { type: "button", onclick: () => recount(count - 1) }, "Remove the last player");
  const fen = h("input", { placeholder: "optional", autocomplete: "off", spellcheck: "false" });
  const position = field("Start from a FEN", fen);

  const timeField = field("A bot's time for a move", time);
  const chosen = () => offer.presets.find(({ name }) => name === preset.value) ?? offer.presets[0];

  function suit() {
    const [{ rules, unable, unableAmongMore }, playing] = [chosen(), seated()];
    playing.forEach((side) => side.suit(rules, playing.length > 2 ? unableAmongMore : unable));
    sides.forEach((side) => (side.el.hidden = !playing.includes(side)));
    [add.hidden, remove.hidden] = [shape.hidden || count === sides.length, playing.length === 2];
    timeField.hidden = offer.hasTime;
  }

  function fillIn() {
    const { board: rules, canBeSetUp } = choiceOf(chosen().rules);
    [shape.hidden, position.hidden] = [!rules, !canBeSetUp];
    suit();
    [rows, cols, connect].forEach((input) => (input.disabled = !rules));
    if (!rules) return;
    recolour(0);
    [rows.valueAsNumber, cols.valueAsNumber, connect.valueAsNumber, gravity.checked] = [
      rules.rows,
      rules.cols,
      rules.connect,
      rules.gravity,
    ];
    exact.checked = !!rules.exact;
  }

  /** @param {number} players */
  function recount(players) {
    const isMore = players > count;
    count = players;
    suit();
    recolour(0);
    // The button that was pressed may have gone, and the keyboard's focus with it.
    (isMore ? sides[count - 1].el.querySelector("select") : remove.hidden ? add : remove)?.focus();
  }

  /** Gives a free colour to each seat whose colour is taken. @param {number} kept The seat that keeps its colour. */
  function recolour(kept) {
    const colours = [...new Set([sides[kept], ...seated()])].map((side) => side.colour);
    colours.forEach((colour, index) => {
      if (!colours.slice(0, index).some((other) => other.value === colour.value)) return;
      colour.selectedIndex = [...colour.options].findIndex(({ value }) =>
        colours.every((other) => other.value !== value),
      );
    });
  }

  function swap() {
    rotated(seated().map((side) => side.read())).forEach((side, seat) => sides[seat].write(side));
    suit();
  }

  /** @returns {NewGame} */
  function read() {
    const board = {
      rows: rows.valueAsNumber,
      cols: cols.valueAsNumber,
      connect: connect.valueAsNumber,
      gravity: gravity.checked,
      exact: exact.checked,
    };
    const game = shape.hidden ? choiceOf(chosen().rules, fen.value.trim() || null).request : board;
    return { game, players: seated().map((side) => side.read()), time_ms: Number(time.value) };
  }

  preset.onchange = fillIn;
  sides.forEach(({ colour }, seat) => (colour.onchange = () => recolour(seat)));
  fillIn();
  const el = h(
    "form",
    { class: "setup card" },
    h("fieldset", {}, h("legend", {}, "Game"), field("Board", preset), shape, position, timeField),
    sides.map((side) => side.el),
    h(
      "div",
      { class: "controls" },
      h("button", { class: "primary" }, "Start the game"),
      h("button", { type: "button", onclick: swap }, "Swap sides"),
      add,
      remove,
    ),
  );
  return {
    el,
    first: preset,
    read,
    /** Takes on what the server offers now, and keeps every choice. @param {Offer} latest */
    offer(latest) {
      if (JSON.stringify(latest) === JSON.stringify(offer)) return;
      offer = latest;
      sides.forEach((side) => side.offer(latest));
      suit();
    },
  };
}
