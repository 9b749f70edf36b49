// Playing a game in the browser.
const assert = require("node:assert/strict");
const { exampleRules, puppet } = require("./support/folder.js");
const { until } = require("./support/page.js");
const { startProxy } = require("./support/proxy.js");
const { scene } = require("./support/scene.js");

const PATIENT = ["--margin", "60s"];
const GREEN = "rgb(31, 157, 85)";

const ownTurn = (page) => page.find("button:enabled", "Hint");
const fillOf = async (page, css) => page.run((el) => getComputedStyle(el).fill, await page.find(css));
const hash = (page) => page.run(() => location.hash);

/** Clicks a cell, and waits until the board has `count` stones. */
async function move(page, cell, count) {
  await ownTurn(page);
  await page.clickCell(cell);
  await page.stones(count);
}

scene("a person plays a game to its end, and finds it again in its colours after a restart", async (page, folder) => {
  const server = await folder.serve(PATIENT);
  await page.goto(server.address);
  await page.choose("Board", "Tic-tac-toe");
  await page.type("Name", "<b>Ada");
  await page.choose("Colour", "Green");
  await page.choose("Player", "first", 1);
  await page.button("Start the game");
  await page.sees("<b>Ada to move.");
  await move(page, [2, 2], 2);
  await page.button("Undo");
  await page.stones(0);
  await move(page, [1, 0], 2);
  await move(page, [1, 1], 4);
  await page.button("Hint");
  await page.sees("Try 1,2.");
  await page.clickCell([1, 1]);
  await page.sees("That move is illegal: row 1, col 1 is taken.");
  await page.sees("Try 1,2.");
  await page.run((board) => board.focus(), await page.find(".board"));
  await page.press("ARROW_RIGHT");
  await page.press("ENTER");
  await page.sees("<b>Ada wins with a line.");
  assert.equal(await fillOf(page, ".board .seat0"), GREEN);
  await page.link("Replay this game");
  await page.button("End");
  await page.stones(5);
  assert.equal(await fillOf(page, ".board .seat0"), GREEN);
  assert.deepEqual(folder.json("replay").players, ["<b>Ada", "first"]);
  folder.run("replay runs/browser --verify");

  await server.stop();
  await folder.serve(PATIENT, server.port);
  await page.reload();
  await page.sees("Save as one file");
  await page.link("Play");
  await page.sees("<b>Ada won · 5 moves");
  await page.link("<b>Ada against first");
  await page.stones(5);
  assert.equal(await fillOf(page, ".board .seat0"), GREEN);
});

scene("a game outlives a reload, another page, a lost connection, its bots and the server", async (page, folder) => {
  folder.run("play first first");
  const reply = 'turn:say={"row":ROW,"col":COL,"info":{"seen":PLY}}';
  const words = ["runs/first-vs-first-2", ...PATIENT, "--bot", puppet("turn:err=turn PLY", reply)];
  const server = await folder.serve(words);
  const proxy = await startProxy(folder, server.port);
  await page.goto(`${proxy.address}#/play`);
  await page.choose("Board", "Gomoku");
  await page.button("Start the game");
  await move(page, [0, 2], 2);
  const address = await hash(page);

  await page.reload();
  await page.stones(2);
  await page.link("Standings");
  await page.find("table");
  await page.link("Play");
  await page.stones(2);
  assert.equal(await hash(page), address);
  await move(page, [7, 1], 4);

  await ownTurn(page);
  proxy.cut();
  await page.sees("The game is waiting: the server is out of reach.");
  await page.clickCell([7, 2]);
  await until("more tries", () => proxy.dropped > 4);
  proxy.mend();
  await page.stones(6);
  await page.lacks("The game is waiting");

  await page.button("New game");
  await page.sees("Unfinished · 6 moves");
  await page.isAccessible();
  await page.link("Player 1 against puppet");
  await move(page, [7, 3], 8);

  await server.stop();
  await page.sees("The game is waiting");
  await folder.serve(words, server.port);
  await page.count(".slip", 0, "The game is waiting");
  await page.button("Undo");
  await page.stones(6);
  await move(page, [7, 4], 8);
  await page.isAccessible();
  await move(page, [7, 3], 10);
  await move(page, [7, 5], 11);
  await page.sees("Player 1 wins with a line.");
  const record = JSON.parse(folder.read("runs/browser/games.jsonl"));
  const replies = record.moves.filter((played) => played.ms !== undefined).map((played) => played.info.seen);
  assert.deepEqual([record.opening, replies], [0, [1, 3, 5, 7, 9]]);
  assert.match((await page.texts(".printed pre"))[0], /^turn 1\nturn 3\n[^]*turn 9$/);
  folder.run("replay runs/browser --verify");
});

scene("a double-click is one move, sides can be swapped, and a name stays with its person", async (page, folder) => {
  await page.goto((await folder.serve(PATIENT)).address);
  await page.type("Name", "Ada");
  await page.choose("Player", "first", 1);
  await page.button("Swap sides");
  await page.button("Start the game");
  await page.stones(1);
  assert.deepEqual(await page.texts("h1 .name"), ["first", "Ada"]);
  await page.button("Swap sides");
  await page.stones(0);
  assert.deepEqual(await page.texts("h1 .name"), ["Ada", "first"]);

  await ownTurn(page);
  await (await page.pointAt([0, 3])).doubleClick().perform();
  await page.stones(2);
  await ownTurn(page);
  // A driver's two clicks are too close together for a bot to answer between them, so this is a slower second click.
  const { x: clientX, y: clientY } = await page.cell([0, 3]);
  const again = (board, place) => board.dispatchEvent(new MouseEvent("click", { ...place, detail: 2 }));
  await page.run(again, await page.find(".board"), { clientX, clientY });
  await move(page, [0, 5], 4);
  await page.button("Undo");
  await page.stones(2);
  await page.button("Undo");
  await page.stones(0);

  await page.run((button) => button.focus(), await page.find("button", "New game"));
  await page.press("ENTER");
  await page.find("select", "Board");
  assert.equal(await page.run(() => document.activeElement.getAttribute("aria-label")), "Board");
  await page.choose("Player", "random", 1);
  await page.button("Start the game");
  await page.find(".board");
  assert.deepEqual(await page.texts("h1 .name"), ["first", "random"]);
});

scene("chess is played by clicking and by dragging, and a refused move has its own reason", async (page, folder) => {
  await page.goto((await folder.serve(PATIENT)).address);
  await page.choose("Board", "King-capture chess");
  await page.choose("Player", "first", 1);
  await page.button("Start the game");
  const click = async (from, to) => {
    await ownTurn(page);
    await page.clickCell(from);
    await page.find(".held");
    await page.lacks("That move is illegal");
    await page.clickCell(to);
  };
  const drag = async (from, to) => {
    await ownTurn(page);
    const end = await page.cell(to);
    await (await page.pointAt(from)).press().move(end).release().perform();
  };
  await click([7, 0], [5, 0]);
  await page.sees("That move is illegal: the pawn on a2 is in the way from a1 to a3.");
  await click([1, 0], [2, 0]);
  await page.sees("That move is illegal: the pawn on a7 is Black's");
  await drag([7, 1], [6, 3]);
  await page.sees("That move is illegal: White's own pawn is on d2.");
  await drag([6, 4], [4, 4]);
  await page.sees("Move 2 was");
  await page.count(".held", 0);

  // A person has Black, so the board is turned: row 0 is rank 1, and column 0 is file h.
  await page.button("New game");
  await page.button("Discard");
  await page.count(".played li", 0);
  await page.type("Start from a FEN", "4k3/8/8/8/8/8/r6P/7K b");
  await page.button("Swap sides");
  await page.button("Start the game");
  await drag([1, 7], [0, 7]);
  await page.sees("Move 2 was h2h4");
  await click([0, 7], [0, 0]);
  await page.sees("Player 2 wins by capturing the king.");
  await page.count(".captured .piece.white", 1);
  folder.run("replay runs/browser --verify");
});

/** A bot that sends the same move on every turn, and so forfeits on its second. */
const inC = (col) =>
  [
    "#include <stdio.h>",
    "static char line[65536];",
    "int main(void) {",
    "  for (int n = 0; fgets(line, sizeof line, stdin); n++, fflush(stdout))",
    `    puts(n ? "{\\"row\\":0,\\"col\\":${col}}" : "{\\"ready\\":true}");`,
    "}\n",
  ].join("\n");

/** A bot that prints a lot, and crashes on its second turn. */
const inPython = (col) =>
  [
    "import json, random, sys",
    "def choose(turn):",
    '    print("\\n".join(f"thought {n}" for n in range(300)))',
    '    print("turn", turn)',
    `    return random.choice([${col}] if turn == 1 else [])`,
    "for turn, line in enumerate(sys.stdin):",
    '    print(json.dumps({"row": 0, "col": choose(turn)} if turn else {"ready": True}), flush=True)\n',
  ].join("\n");

scene("an edited bot plays under its own version, and a failure shows its cause first", async (page, folder) => {
  folder.write("built/bot.c", inC(0));
  folder.write("script/bot.py", inPython(0));
  await page.goto((await folder.serve([...PATIENT, "--bot", "built", "--bot", "script"])).address);
  /** Plays a game in which the bot replies in `col`. Its version must be the one that `referee play` gives it. */
  const playOut = async (bot, col, run) => {
    await move(page, [2, 0], 2);
    await page.sees(`Move 2 was 0,${col}`);
    if (bot === "script") await page.sees(/What script printed\s+thought 101\n(thought \d+\n){198}turn 1\s*$/);
    await move(page, [2, 1], 3);
    await page.sees("Player 1 wins");
    const { versions } = folder.json(`play first ${bot} --game tictactoe`);
    assert.equal(JSON.parse(folder.read(`runs/${run}/games.jsonl`)).versions[1], versions[1]);
  };
  await page.choose("Board", "Tic-tac-toe");
  folder.write("built/bot.c", inC(1).replace("puts(", "puts(undeclared, "));
  await page.button("Start the game");
  await page.sees(/The game has stopped: built did not build\.[^]*bot\.c:5:.*undeclared/);
  folder.write("built/bot.c", inC(1));
  await page.button("Try again");
  await playOut("built", 1, "browser");

  await page.button("New game");
  await page.choose("Player", "script", 1);
  folder.write("script/bot.py", inPython(2));
  await page.button("Start the game");
  await playOut("script", 2, "browser-2");
  await page.sees(/crashed at move 4\.\s+IndexError: .*\s+bot\.py, line 5, in choose: return random\.choice/);
  const isInSight = (el) => el.getBoundingClientRect().bottom < innerHeight;
  assert.ok(await page.run(isInSight, await page.find(".crash")));
  await page.isAccessible();

  await page.button("Reset");
  await page.stones(0);
  await move(page, [2, 0], 2);
  await page.button("New game");
  await page.find("form");
  folder.write("script/bot.py", inPython(1));
  await page.back();
  await page.sees("the files of script have changed since it began this game");
  await page.button("Go on in a new game");
  await move(page, [2, 1], 4);
  await page.sees("Move 4 was 0,1");
});

scene("the bot that was chosen plays, or none, after a restart with other bots", async (page, folder) => {
  const bots = (...names) => [...PATIENT, ...names.flatMap((name) => ["--bot", name])];
  for (const name of ["one/bot", "two/bot"]) folder.write(`${name}/bot.py`, inPython(name === "one/bot" ? 1 : 2));
  let server = await folder.serve(bots("one/bot"));
  await page.goto(server.address);
  await page.choose("Board", "Tic-tac-toe");
  await page.isAccessible();
  await server.stop();
  server = await folder.serve(bots("two/bot"), server.port);
  await page.button("Start the game");
  await page.sees("The game could not start: the server no longer offers the bot that you chose.");
  const chosen = () => document.querySelectorAll("[aria-label=Player]")[1].selectedOptions[0].text;
  await until("the bot to be marked", async () => (await page.run(chosen)) === "bot (no longer offered)");
  await server.stop();
  await folder.serve(bots("two/bot", "./one/bot/"), server.port);
  await page.button("Start the game");
  await move(page, [2, 0], 2);
  await page.sees("Move 2 was 0,1");
});

scene("a course's own game is played by its cells or its buttons, with extra turns and undo", async (page, folder) => {
  const start = async (server) => {
    await page.goto(`${server.address}#/play`);
    await page.choose("Player", "first", 1);
    await page.button("Start the game");
  };
  await start(await folder.serve([...PATIENT, "--game", exampleRules("othello"), "--option", "size=4"]));
  await page.count(".board .legal", 4);
  await page.clickCell([0, 0]);
  await page.clickCell([0, 1]);
  await page.sees("Move 2 was 0,0");
  await page.sees("Discs: 3 to 3");
  await page.count("button", 0, "Hint");

  const words = [...PATIENT, "--game", exampleRules("kalah"), "--out", "kalah"];
  const server = await folder.serve(words);
  await start(server);
  await page.button("pit=2");
  await page.sees(/Player 1 to move\.\s+Move 1 was pit=2\./);
  await page.button("pit=0");
  await page.sees(/Player 1 to move\.\s+Move 3 was pit=0/);
  await page.isAccessible();
  await server.stop();
  await folder.serve(words, server.port);
  await page.reload();
  await page.button("Undo");
  await page.sees(/Player 1 to move\.\s+Move 1 was pit=2\./);
  await page.count(".picture button", 5);
  assert.deepEqual((await page.texts(".board .figure")).slice(7), ["4", "4", "0", "5", "5", "5", "[1]"]);
});
