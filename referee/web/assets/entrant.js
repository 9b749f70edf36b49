// One entrant: its figures, its time, its forfeits and its games.
import { load } from "data.js";
import { card, counted, duration, fill, h, score } from "dom.js";
import { forfeits, gamesTable, listedGames } from "games.js";
import { historyChart } from "history.js";
import { signed } from "standings.js";

/** @param {Run} run @param {Row} row */
function tiles(run, row) {
  const stage = run.format ? " in the qualifier" : "";
  const elo = row.elo === undefined ? "–" : `${signed(row.elo)} ± ${Math.round((row.elo_high ?? 0) - row.elo)}`;
  const figures = [
    ["Place", row.place ?? "staff"],
    [`Points${stage}`, score(row.points)],
    [`Won, drawn, lost${stage}`, `${row.wins} · ${row.draws} · ${row.losses}`],
    ["Elo", elo],
  ];
  return h(
    "dl",
    { class: "tiles" },
    figures.map(([title, value]) => h("div", { class: "card" }, h("dt", {}, title), h("dd", {}, value))),
  );
}

/** @param {number[]} bands @param {Listed[]} games @param {boolean} hasClock */
function timeChart(bands, games, hasClock) {
  // Under a clock or a bank, a move may go past its `time_ms` without being late.
  const [measure, beyond, against, worst] = hasClock
    ? [
        "time_ms",
        "over time_ms, but in time",
        "the time_ms of its turn, which a clock or a bank lets it pass",
        "Of each game's slowest move, the closest to its limit",
      ]
    : ["the limit", "over the limit, within the margin", "its own game's limit", "The closest"];
  const [all, most] = [bands.reduce((sum, count) => sum + count), Math.max(...bands)];
  const late = games.filter((game) => game.forfeited && game.reason === "timeout").length;
  const timeouts = late > 0 && h("p", { class: "slip" }, `${counted(late, "move")} ran out of time.`);
  if (!all) return [h("p", { class: "muted" }, "It has made no move in time."), timeouts];
  const bars = bands.map((count, band) => {
    const label = `${counted(count, "move")} ${band < 10 ? `at ${10 * band} to ${10 * band + 10}% of ${measure}` : beyond}`;
    const bar = h(
      "div",
      { class: band >= 8 ? "bar close" : "bar", role: "img", title: label, "aria-label": label },
      count > 0 && h("span", {}, count),
    );
    bar.style.height = count ? `max(2px, ${(100 * count) / most}%)` : "0";
    return bar;
  });
  const closest = games.reduce((a, b) => (b.slowest / b.limit > a.slowest / a.limit ? b : a));
  return [
    h("div", { class: "bars" }, bars, h("div", { class: "limit" })),
    h("div", { class: "bars-axis muted" }, h("span", {}, "0"), h("span", {}, "half"), h("span", {}, measure)),
    h(
      "p",
      { class: "muted" },
      `${counted(all, "move")} in time, each set against ${against}. ${worst} took `,
      h("a", { href: `#/game/${closest.id}` }, `${duration(closest.slowest)} of ${duration(closest.limit)}`),
      ".",
    ),
    timeouts,
  ];
}

/** @param {Run} run @param {string} key @returns {Promise<View>} */
export async function entrantPage(run, key) {
  const [top, table] = [h("div"), gamesTable(() => run)];
  let [shown, title] = ["", ""];

  /** @param {Run} fresh */
  async function update(fresh) {
    const row = fresh.rows.find((row) => row.key === key);
    if (!row) throw new Error("There is no such entrant.");
    run = fresh;
    // Its data is asked for again only when its games or its place may have changed.
    const state = String([
      row.played,
      row.rank,
      run.finished,
      run.rulings.length,
      run.matches.flatMap((match) => match.games).length,
    ]);
    if (state === shown) return top.querySelector(".tiles")?.replaceWith(tiles(run, row));
    [shown, title] = [state, row.name];
    /** @type {Entrant} */
    const entrant = await load(`entrant-${key}`);
    const games = listedGames(entrant.games);
    const lines = [...(run.finished ? [] : ["The run is unfinished, so this is provisional."]), ...entrant.place];
    const place =
      entrant.place.length > 0 &&
      card(
        "Why it has this place",
        lines.map((line) => h("p", {}, line)),
      );
    const authors = entrant.authors.length > 0 && h("p", { class: "muted" }, `By ${entrant.authors.join(", ")}`);
    const pair = h(
      "div",
      { class: "pair" },
      card("Time for a move", timeChart(entrant.bands, games, run.has_clock)),
      card("Forfeits", forfeits(games)),
    );
    const history =
      entrant.updates.length > 0 && card("Rating after each update", historyChart(entrant.updates, row.elo));
    fill(top, h("h1", {}, row.name), authors, tiles(run, row), place, history, pair);
    table.show(games);
  }

  await update(run);
  return { title, el: h("div", {}, top, card("Games", table.el)), update };
}
