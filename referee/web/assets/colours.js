// The colours that people can choose for their stones. The first four are those of the seats by default.

/** Each with the colour of a stone, and that of the mark on it. */
export const COLOURS = {
  Yellow: ["#f5b800", "#3d2e00"],
  Red: ["#d92d38", "#ffffff"],
  Green: ["#1f9d55", "#ffffff"],
  Purple: ["#8b5cf6", "#ffffff"],
  Black: ["#16181d", "#ffffff"],
  Silver: ["#b8c0cc", "#16181d"],
};

/** Gives the stones inside `el` these colours. @param {HTMLElement} el @param {string[]} [names] One for each seat. */
export function paint(el, names = []) {
  names.forEach((name, seat) => {
    const [body, mark] = new Map(Object.entries(COLOURS)).get(name) ?? [null, null];
    el.style.setProperty(`--seat${seat}`, body);
    el.style.setProperty(`--mark${seat}`, mark);
  });
}
