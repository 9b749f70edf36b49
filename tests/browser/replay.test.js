// Stepping through a game, and saving it.
const assert = require("node:assert/strict");
const { MARKUP, puppet } = require("./support/folder.js");
const { until } = require("./support/page.js");
const { scene } = require("./support/scene.js");

scene("a replay is found, stepped through and saved", async (page, folder) => {
  folder.tournament({ Zoë: "threats", bob: "greedy", ada: "first" });
  folder.run("tournament t.toml");
  folder.run("report runs/t --out site --analyse --budget 1ms");
  await page.goto(folder.url("site/index.html"));
  await page.button("Name");
  assert.deepEqual(await page.texts("tbody .name"), ["ada", "bob", "Zoë"]);
  await page.type("Search entrants", "ZOE");
  await page.count("tbody .name", 1);
  await page.link("Zoë");
  await page.link("Win");
  await page.sees("Zoë wins with a line.");
  assert.ok((await page.all(".winning")).length >= 4);
  const last = (await page.all(".moves button")).length;
  await page.press("HOME");
  await page.stones(0);
  await page.press("ARROW_RIGHT");
  await page.button("Forward");
  await page.stones(2);
  await page.run(
    (slider) => [(slider.value = 5), slider.dispatchEvent(new Event("input"))],
    await page.find("[type=range]"),
  );
  await until("the address", () => page.run(() => location.hash.endsWith("/5")));
  await page.reload();
  await page.stones(5);
  await page.choose("Speed", "Fast");
  await page.button("Play");
  await page.stones(last);
  await page.find(".moves .slip");

  // A browser does this where the host sends a security policy of its own.
  await page.run(() => {
    for (const script of document.querySelectorAll("script[nonce]")) {
      const { nonce } = script;
      script.setAttribute("nonce", "");
      script.nonce = nonce;
    }
  });
  folder.write("saved.html", await page.download(() => page.button("Save as one file")));
  await page.goto(`${folder.url("saved.html")}#/move/3`);
  await page.stones(3);
});

scene("chess is replayed with its captured pieces", async (page, folder) => {
  folder.tournament({ best: "negamax:depth=3", dice: "random" }, "[game]\npreset = 'chess'\n[limits]\ntime = 60\n");
  folder.run("tournament t.toml");
  folder.run("report --out site");
  await page.goto(folder.url("site/index.html"));
  await page.link("best");
  await page.link("Win");
  await page.sees("best wins by capturing the king.");
  const count = async (css) => (await page.all(css)).length;
  const counts = async () => [await count(".men .piece"), await count(".captured .piece")];
  const [standing, captured] = await counts();
  assert.ok(captured > 0 && standing + captured === 32);
  await page.button("Start");
  assert.deepEqual(await counts(), [32, 0]);
});

scene("markup stays text on every page", async (page, folder) => {
  const rude = puppet(`turn:say={"col":COL,"info":"${MARKUP} SAID"}`, `turn3:err=${MARKUP} LOGGED`, "turn3:exit=1");
  folder.tournament({ [MARKUP]: rude, Quokka: "first", Wombat: "first" });
  folder.run("tournament t.toml");
  folder.run("report runs/t --out site --private");
  await page.goto(folder.url("site/index.html"));
  const isText = async () => {
    await page.sees(MARKUP);
    assert.equal(await page.run(() => document.querySelectorAll("img, #app script").length), 0);
  };
  for (const name of ["Standings", "Playoff", "Cross table", "Ratings"]) {
    await page.link(name);
    await page.find("nav [aria-current]", name);
    await isText();
  }
  await page.click("a.name", MARKUP);
  await page.find("h2", "Forfeits");
  await isText();
  await page.link("Loss");
  await page.click("summary", "printed");
  await page.sees(`${MARKUP} LOGGED`);
  await page.find(".now pre", `${MARKUP} LOGGED`);
  // It crashed on its turn, so the move before the last is its own.
  await page.button("Back");
  await page.find(".now", `${MARKUP} SAID`);
  await isText();
  await page.link("Projector");
  await isText();
});

scene("a course's own game replays without its rules, and its text stays text and fits", async (page, folder) => {
  const drawing = `${MARKUP.repeat(2).slice(0, 60)}\n`;
  folder.write(
    "count.py",
    `from rules_support import run
run(
    lambda options: {"mover": 2, "count": 0},
    lambda state: [{"say": "<b>"}],
    lambda state, move: {"mover": 2 - state["count"] % 2, "count": state["count"] + 1},
    lambda state: {"winner": 1, "detail": "<i>3"} if state["count"] == 3 else None,
    picture=lambda state: {"text": ${JSON.stringify(drawing)} + str(state["count"])},
)`,
  );
  const { id } = folder.json("play first random --game count.py --margin 60s");
  folder.write("count.py", "");
  folder.run("report --out site");
  await page.resize("phone");
  await page.goto(`${folder.url("site/index.html")}#/game/${id}/2`);
  await page.sees("random plays say=<b>");
  assert.deepEqual(await page.texts(".picture pre"), [`${drawing}2`]);
  assert.ok(await page.run((el) => el.scrollWidth <= el.clientWidth, await page.find(".picture pre")));
  await page.button("End");
  await page.sees("first wins: <i>3.");
  await page.isAccessible();
});
