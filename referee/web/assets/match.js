// The games between two entrants.
import { entrantLink, load } from "data.js";
import { card, fill, h, score } from "dom.js";
import { gamesTable, listedGames } from "games.js";

/** @param {Run} run @param {string[]} keys Those of the two entrants. @returns {Promise<View>} */
export async function matchPage(run, ...keys) {
  const [own, other] = keys.map((key) => run.rows.find((row) => row.key === key));
  if (!own || !other) throw new Error("There is no such entrant.");
  const [summary, table] = [h("p", { class: "muted" }), gamesTable(() => run, "")];

  const update = async () => {
    const games = listedGames((await load(`entrant-${own.key}`)).games).filter((game) => game.opponent === other.name);
    const stages = [...new Set(games.map((game) => game.stage))].map((stage) => {
      const [win, draw, loss] = (stage === "qualifier" && run.scoring) || [1, 0.5, 0];
      const points = games.filter((game) => game.stage === stage).map((game) => [loss, draw, win][2 * game.points]);
      return `${score(points.reduce((sum, more) => sum + more))} of ${score(win * points.length)} in the ${stage.toLowerCase()}`;
    });
    fill(
      summary,
      games.length
        ? `${own.name} scored ${stages.join(", and ")}. The results are from its side.`
        : "They have not met.",
    );
    table.show(games);
  };

  await update();
  const [first, second] = [own, other].map((row) => entrantLink(run, row.name));
  const heading = h("h1", { class: "versus" }, first, h("span", { class: "muted" }, "against"), second);
  return {
    title: `The games of ${own.name} against ${other.name}`,
    el: h("div", {}, heading, summary, card("", table.el)),
    update,
  };
}
