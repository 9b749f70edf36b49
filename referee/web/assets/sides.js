// Choosing who plays in each seat.
import { choiceOf } from "board.js";
import { COLOURS } from "colours.js";
import { fill, h } from "dom.js";

const SEAT_NAMES = ["First player", "Second player", "Third player", "Fourth player"];

/** The name of each bot that has ever been offered, by its key. @type {Map<string, string>} */
const botNames = new Map();

/** @param {string} title @param {HTMLElement} control */
export function field(title, control) {
  control.setAttribute("aria-label", title);
  return h("label", {}, h("span", {}, title), control);
}

/** @param {(string | number)[][]} options Each value with its text. @param {string | number} chosen */
export function choices(options, chosen) {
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
    Object.keys(COLOURS)[seat],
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
    /** @param {Rules} rules @param {string[]} unable The keys of the bots that cannot play. */
    suit(rules, unable) {
      const { sides } = choiceOf(rules);
      paintField.hidden = !!sides;
      legend.textContent = sides?.[seat] ?? SEAT_NAMES[seat];
      const able = ["reference:level=3", "threats", "random"].map(keyOf).find((key) => !unable.includes(key));
      if (unable.includes(who.value)) choose(able ?? "");
      for (const option of who.options) option.disabled = unable.includes(option.value);
    },
  };
}

/** The same order of play, but the second player begins. @param {Side[]} sides */
export function rotated([first, ...others]) {
  return [...others, first];
}

/** The fields of every seat that a game can have. @param {Offer} offer */
export function allSideFields(offer) {
  return SEAT_NAMES.map((_, seat) => sideFields(offer, seat));
}
