// The front page.
import { entrantLink } from "data.js";
import { card, counted, fill, h, score, worded } from "dom.js";
import { dataTable } from "table.js";

/** @param {number[]} scoring */
function scoringText(scoring) {
  const [win, draw, loss] = scoring.map(score);
  return `${win} for a win, ${draw} for a draw and ${loss} for a loss in the qualifier`;
}

/** The run's name and terms. @param {Run} run */
export function runHeading(run) {
  const terms = [
    run.format && worded(run.format),
    run.game,
    run.playoff_time ? `${run.time}, and ${run.playoff_time} in the playoff` : run.time,
    run.scoring && scoringText(run.scoring),
    counted(run.rows.length, "entrant"),
  ];
  return h(
    "div",
    { class: "heading" },
    h("h1", {}, run.title),
    h("p", { class: "muted" }, terms.filter(Boolean).join(" · ")),
  );
}

/** @param {Run} run */
export function progressBar(run) {
  const all = run.played + run.remaining;
  const text = run.unchecked
    ? `Checking the entrants: ${run.unchecked} to go`
    : `${run.played.toLocaleString("en")} of ${counted(all, "game")} played`;
  return h(
    "div",
    { class: "progress" },
    h("progress", { value: run.played, max: all || 1, "aria-label": "Games played" }),
    h("span", {}, text),
  );
}

/** @param {Run} run */
export function championBanner(run) {
  return (
    run.champion !== null && h("p", { class: "champion" }, h("span", {}, "Champion"), entrantLink(run, run.champion))
  );
}

/** "+120". @param {number} elo */
export function signed(elo) {
  const whole = Math.round(elo);
  return whole > 0 ? `+${whole}` : whole < 0 ? `−${-whole}` : "0";
}

/** @param {Run["rulings"][0]} ruling */
function rulingLine({ text, games }) {
  const link = (/** @type {string} */ id, /** @type {number} */ index) =>
    h("a", { class: "chip", href: `#/game/${id}` }, games.length > 1 ? `Game ${index + 1}` : "See the game");
  return h(
    "span",
    {},
    text,
    games.flatMap((id, index) => [" ", link(id, index)]),
  );
}

/** A link to why an entrant is ahead of or behind those who are level with it. @param {Row} row @param {string} kind */
function tiebreakLink({ tiebreak, key }, kind) {
  return tiebreak !== null && h("a", { class: kind, href: `#/entrant/${key}` }, `${worded(tiebreak)}: see why`);
}

/** @param {string} title @param {Child[]} lines */
function notes(title, lines) {
  return (
    lines.length > 0 &&
    card(
      title,
      h(
        "ul",
        {},
        lines.map((line) => h("li", {}, line)),
      ),
    )
  );
}

/** @param {Run} run @returns {View} */
export function standingsPage(run) {
  /** @type {(title: string, field: keyof Row, kind?: string) => Column<Row>} */
  const number = (title, field, kind = "minor") => ({ title, value: (row) => row[field], kind: `number most ${kind}` });
  /** @type {(Column<Row> | false)[]} */
  const columns = [
    {
      title: "Place",
      value: (row) => row.place,
      cell: (row) => h("span", { class: `place place${run.finished && row.place}` }, row.place ?? "staff"),
      kind: "number",
    },
    {
      title: "Name",
      value: (row) => row.name,
      cell: (row) => h("div", {}, entrantLink(run, row.name), tiebreakLink(row, "on-phone")),
      kind: "wide",
    },
    { ...number("Points", "points", "strong"), cell: (row) => score(row.points) },
    number("Played", "played"),
    number("Wins", "wins"),
    number("Draws", "draws"),
    number("Losses", "losses"),
    number("Forfeits", "forfeits"),
    run.format === "swiss" && number("Byes", "byes"),
    run.format === "groups" && { ...number("Group", "group"), kind: "number minor" },
    { ...number("Elo", "elo", ""), cell: (row) => row.elo !== undefined && signed(row.elo) },
    run.format !== null && { title: "Rank", value: (row) => row.rank, kind: "number minor" },
    run.format !== null && {
      title: "Tie-break",
      value: (row) => row.tiebreak,
      cell: (row) => tiebreakLink(row, ""),
      kind: "minor",
    },
  ];
  const table = dataTable(
    columns.filter((column) => column !== false),
    "Search entrants",
  );
  const [top, bottom] = [h("div"), h("div")];

  /** @param {Run} fresh */
  function update(fresh) {
    run = fresh;
    fill(top, runHeading(run), run.finished ? championBanner(run) : progressBar(run));
    table.show(run.rows);
    const key =
      run.matches.length > 0 &&
      h("p", { class: "muted" }, "Place comes from the playoff. Rank and the counts come from the qualifier.");
    fill(bottom, key, notes("Rulings", run.rulings.map(rulingLine)), notes("Taking no part", run.absent));
  }

  update(run);
  return { title: "Standings", el: h("div", {}, top, card("", table.el), bottom), update };
}
