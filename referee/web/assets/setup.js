// Choosing the board and the players of a game.
import { choiceOf } from "board.js";
import { COLOURS } from "colours.js";
import { fill, h } from "dom.js";

/** @type {Record<string, string>} */
const PRESET_NAMES = {
  connect4: "Connect Four",
  "connect-n": "Five on 9x9",
  gomoku: "Gomoku",
  tictactoe: "Tic-tac-toe",
  chess: "King-capture chess",
};

/** The name of each bot that has ever been offered, by its key. @type {Map<string, string>} */
const botNames = new Map();

/** @param {string} title @param {HTMLElement} control */
function field(title, control) {
  control.setAttribute("aria-label", title);
  return h("label", {}, h("span", {}, title), control);
}

/** @param {(string | number)[][]} options Each value with its text. @param {string | number} chosen */
function choices(options, chosen) {
  return h(
    "select",
    {},
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

/** @param {Offer} offer @param {number} seat */
function sideFields(offer, seat) {
  const keyOf = (/** @type {string} */ name) => offer.bots.find((bot) => bot.name === name)?.key ?? "";
  const who = h("select", { onchange: showName });
  const name = h("input", { maxlength: 40, placeholder: "optional", autocomplete: "off" });
  const colour = choices(
    Object.keys(COLOURS).map((word) => [word, word]),
    seat ? "Red" : "Yellow",
  );
  const [legend, nameField, paintField] = [h("legend"), field("Name", name), field("Colour", colour)];
  const el = h("fieldset", {}, legend, field("Player", who), paintField, nameField);

  /** Only a person has a name to type. */
  function showName() {
    nameField.hidden = who.value !== "";
  }

  /**
   * A chosen bot that is no longer offered stays chosen, so that no other bot plays in its place.
   * @param {string} key
   */
  function choose(key) {
    offer.bots.forEach((bot) => botNames.set(bot.key, bot.name));
    const isGone = key !== "" && !offer.bots.some((bot) => bot.key === key);
    fill(
      who,
      h("option", { value: "" }, "A person"),
      offer.bots.map((bot) => h("option", { value: bot.key }, bot.name)),
      isGone && h("option", { value: key }, `${botNames.get(key)} (no longer offered)`),
    );
    who.value = key;
    showName();
  }

  choose(seat ? keyOf(offer.bots[0].name === "first" ? "threats" : offer.bots[0].name) : "");
  return {
    el,
    colour,
    /** @returns {Side} */
    read: () => ({ bot: who.value || null, name: name.value.trim(), colour: colour.value }),
    /** @param {Side} side */
    write(side) {
      [name.value, colour.value] = [side.name, side.colour];
      choose(side.bot ?? "");
    },
    /** @param {Offer} latest */
    offer(latest) {
      offer = latest;
      choose(who.value);
    },
    /** @param {Offer["presets"][0]} preset */
    suit({ rules, unable }) {
      const { sides } = choiceOf(rules);
      paintField.hidden = !!sides;
      legend.textContent = (sides ?? ["First player", "Second player"])[seat];
      const able = ["reference:level=3", "random"].map(keyOf).find((key) => !unable.includes(key));
      if (unable.includes(who.value)) who.value = able ?? "";
      for (const option of who.options) option.disabled = unable.includes(option.value);
    },
  };
}

/** @param {Offer} offer */
export function setupForm(offer) {
  const preset = choices(
    offer.presets.map(({ name }) => [name, PRESET_NAMES[name] ?? name]),
    offer.presets[0].name,
  );
  const [rows, cols, connect] = [0, 1, 2].map(() => h("input", { type: "number", min: 1, max: 64, required: true }));
  const gravity = h("input", { type: "checkbox" });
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
  );
  const sides = [0, 1].map((seat) => sideFields(offer, seat));
  const fen = h("input", { placeholder: "optional", autocomplete: "off", spellcheck: "false" });
  const position = field("Start from a FEN", fen);

  const timeField = field("A bot's time for a move", time);
  const chosen = () => offer.presets.find(({ name }) => name === preset.value) ?? offer.presets[0];

  function suit() {
    sides.forEach((side) => side.suit(chosen()));
    timeField.hidden = offer.hasTime;
  }

  function fillIn() {
    const { board: rules, canBeSetUp } = choiceOf(chosen().rules);
    suit();
    [shape.hidden, position.hidden] = [!rules, !canBeSetUp];
    [rows, cols, connect].forEach((input) => (input.disabled = !rules));
    if (!rules) return;
    [rows.valueAsNumber, cols.valueAsNumber, connect.valueAsNumber, gravity.checked] = [
      rules.rows,
      rules.cols,
      rules.connect,
      rules.gravity,
    ];
  }

  /** @param {number} changed */
  function recolour(changed) {
    const [own, other] = [sides[changed].colour, sides[1 - changed].colour];
    if (own.value === other.value) other.selectedIndex = own.selectedIndex ? 0 : 1;
  }

  function swap() {
    sides
      .map((side) => side.read())
      .toReversed()
      .forEach((side, seat) => sides[seat].write(side));
    suit();
  }

  /** @returns {NewGame} */
  function read() {
    const board = {
      rows: rows.valueAsNumber,
      cols: cols.valueAsNumber,
      connect: connect.valueAsNumber,
      gravity: gravity.checked,
    };
    const game = shape.hidden ? choiceOf(chosen().rules, fen.value.trim() || null).request : board;
    return { game, players: sides.map((side) => side.read()), time_ms: Number(time.value) };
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
