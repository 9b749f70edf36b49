// Three or four players, exact lines, clocks and other scorings.
const assert = require("node:assert/strict");
const { QUICK, puppet } = require("./support/folder.js");
const { scene } = require("./support/scene.js");

const PATIENT = ["--margin", "60s"];

/** Plays in a column when it is this person's turn, and waits until the board has `count` stones. */
async function drop(page, name, col, count) {
  await page.sees(`${name} to move.`);
  await page.find(".board.ready");
  await page.clickCell([count % 6, col]);
  await page.stones(count);
}

/** The mark on each stone, as a number that is the same for the same shape. */
async function shapes(page) {
  const paths = await page.run(() =>
    [...document.querySelectorAll(".board > g:first-of-type .mark")].map((el) => el.getAttribute("d")),
  );
  return paths.map((path) => [...new Set(paths)].indexOf(path) + 1);
}

scene("two people and a bot finish a game of exact lines, and its stones differ in shape", async (page, folder) => {
  await page.goto((await folder.serve(PATIENT)).address);
  await page.type("In a row", "3");
  await page.click(".exact input");
  await page.choose("Player", "reference", 1);
  await page.button("Add a player");
  await page.button("Add a player");
  await page.button("Remove the last player");
  const unable = (select) => [...select.options].filter((option) => option.disabled).map((option) => option.text);
  assert.deepEqual(await page.run(unable, await page.find("select", "Player")), [
    "negamax",
    "reference:level=3",
    "reference:level=6",
    "reference",
  ]);
  await page.choose("Player", "A person", 1);
  await page.choose("Player", "first", 2);
  await page.type("Name", "Ada");
  await page.type("Name", "Bob", 1);
  await page.button("Start the game");
  await drop(page, "Ada", 6, 1);
  await drop(page, "Bob", 2, 3);
  await page.button("Undo");
  await page.stones(1);
  await drop(page, "Bob", 5, 3);
  await page.reload();
  await drop(page, "Ada", 4, 4);
  await drop(page, "Bob", 5, 6);
  await drop(page, "Ada", 4, 7);
  await drop(page, "Bob", 5, 8);
  await page.sees("Bob wins with a line.");
  const { rules, result } = JSON.parse(folder.read("runs/browser/games.jsonl"));
  assert.deepEqual([rules.players, rules.exact, result.winner], [3, true, 2]);
  assert.match(folder.run("replay runs/browser --verify"), /0 wrong/);

  await page.link("Replay this game");
  await page.button("End");
  await page.stones(8);
  await page.count(".board > g:nth-of-type(2) .seat1", 3);
  assert.deepEqual(await shapes(page), [1, 2, 3, 1, 2, 3, 1, 2]);
  const spoken = await page.run(() => document.querySelector(".board desc").textContent);
  assert.match(spoken, /^X has row 5 column 6, .*\. O has .*\. hash has row 5 column 0, row 4 column 0\.$/);
  await page.back();
  await page.button("Undo");
  await page.stones(7);
  await drop(page, "Bob", 5, 8);
  await page.button("Swap sides");
  await page.sees(/Exactly 3 in a row\s[^]*Bob to move\./);
  assert.deepEqual(await page.texts("h1 .name"), ["Bob", "first", "Ada"]);
});

scene("a bot that is out stays out after a reload, and no move before that is taken back", async (page, folder) => {
  const bot = puppet("turn:err=oops", "turn:exit=1");
  await page.goto((await folder.serve([...PATIENT, "--clock", "60s+1s", "--bot", bot])).address);
  await page.button("Add a player");
  await page.choose("Player", "first", 2);
  await page.button("Start the game");
  await page.sees(/puppet\s+60 s left[^]*60 s a game plus 1 s a move/);
  await drop(page, "Player 1", 6, 2);
  await page.reload();
  await page.sees(/Player 1 to move\.\s+puppet is out: it crashed at move 2\.[^]* of 60 s\.[^]*oops/);
  await page.find(".board.ready");
  await page.count("button:disabled", 1, "Undo");
  await drop(page, "Player 1", 5, 4);
  assert.deepEqual(await shapes(page), [1, 2, 1, 2]);
  await page.count(".board > g:first-of-type .seat2", 2);
  await page.button("Undo");
  await page.stones(2);
  await page.isAccessible();
});

scene("a saved game of four shows who is out, and shares no other bot's evidence", async (page, folder) => {
  const crash = (word) => puppet(`turn2:err=${word}`, "turn2:exit=1");
  const { id } = folder.json("play --margin 60s --out r", crash("ONE"), crash("TWO"), "first", crash("FOUR"));
  folder.run(`report r ${id} --private --out game.html`);
  await page.goto(folder.url("game.html"));
  await page.sees("first wins as the last player left.");
  assert.deepEqual(await shapes(page), [1, 2, 3, 4, 3]);
  assert.deepEqual(await page.texts("h1 .note"), ["out", "out", "out"]);
  await page.choose("Logs to save", "Only the log of puppet-3");
  const saved = await page.download(() => page.button("Save as one file"));
  const { game } = JSON.parse(/id="setting"[^>]*>([^<]*)/.exec(saved)[1]);
  assert.deepEqual([game.logs, game.detail], [[null, null, null, "FOUR"], undefined]);
  folder.write("saved.html", saved);
  await page.goto(`${folder.url("saved.html")}#/move/4`);
  await page.sees("puppet-2 is out: it crashed at move 5.");
  await page.lacks("puppet-3 is out");
});

scene("a timeout names the limit that was left on the clock", async (page, folder) => {
  const { id, moves } = folder.json("play first --game connect4 --clock 900ms --out r", puppet("turn2:hang"));
  folder.run(`report r ${id} --out game.html`);
  await page.goto(folder.url("game.html"));
  await page.sees(`puppet did not answer move 4 within ${Math.floor(900 - moves[1].ms)} ms.`);
  await page.sees("900 ms a game");
  assert.equal((await page.texts("h1 .note"))[1], "0 ms left");
  await page.button("Start");
  assert.deepEqual(await page.texts("h1 .note"), ["900 ms left", "900 ms left"]);
});

scene("a match's sums follow the scoring in the qualifier only", async (page, folder) => {
  folder.tournament({ best: "threats", worst: "first" }, QUICK);
  folder.run("tournament t.toml --scoring 3,1,0.5 --bank 5s");
  folder.run("report runs/t --out site");
  await page.goto(folder.url("site/index.html"));
  await page.sees("with a bank of 5 s · 3 for a win, 1 for a draw and ½ for a loss in the qualifier");
  await page.link("Cross table");
  await page.count(".cross td a", 2);
  assert.deepEqual(await page.texts(".cross td a"), ["6", "1"]);
  await page.click(".cross td a", "1");
  await page.sees(/worst scored 1 of 6 in the qualifier, and 0 of [24] in the final\./);
  await page.link("best");
  await page.sees("each set against the time_ms of its turn");
});
