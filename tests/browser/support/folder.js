// A temporary folder in which a test runs the referee. The variable REFEREE names the program.
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { PATIENCE_MS, until } = require("./page.js");

const MARKUP = "</script><img src=x onerror=alert(1)>";
/** Settings under which no bot is late, however busy the machine is. */
const QUICK = "seed = 5\n[game]\npreset = 'connect4'\n[limits]\nmargin = '60s'\n";

/** The command line of a bot that follows `script`; see `tests/bots/puppet.rs`. */
function puppet(...script) {
  return [process.env.PUPPET, ...script].map((word) => `'${word}'`).join(" ");
}

/** The rules program of one of the examples. */
function exampleRules(name) {
  return path.join(__dirname, "../../../tournaments/examples", name, `${name}.py`);
}

class Folder {
  root = fs.mkdtempSync(path.join(os.tmpdir(), "pages-"));
  /** What must be stopped when the test ends. */
  running = [];

  path(name) {
    return path.join(this.root, name);
  }

  url(name) {
    return pathToFileURL(this.path(name)).href;
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /** Writes `t.toml`, with a bot for each name in `bots`. */
  tournament(bots, settings = QUICK) {
    const section = ([name, run]) => `[[bots]]\nname = ${JSON.stringify(name)}\nrun = ${JSON.stringify(run)}\n`;
    this.write("t.toml", settings + Object.entries(bots).map(section).join(""));
  }

  /** Cuts a run's log down to its first lines. */
  keepLines(run, count) {
    const lines = this.read(`${run}/games.jsonl`).split(/(?<=\n)/);
    this.write(`${run}/games.jsonl`, lines.slice(0, count).join(""));
  }

  /** Runs the referee, which must succeed, and returns what it printed. `more` are not split at spaces. */
  run(words, ...more) {
    const options = { cwd: this.root, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26, timeout: 2 * PATIENCE_MS };
    return execFileSync(process.env.REFEREE, [...words.split(" "), ...more], options);
  }

  json(words, ...more) {
    return JSON.parse(this.run(words, ...more, "--format", "json"));
  }

  /** Starts the referee. `printed` grows with its output, and `stop` interrupts it. */
  start(words, ...more) {
    const child = spawn(process.env.REFEREE, [...words.split(" "), ...more], { cwd: this.root });
    const ended = once(child, "close");
    const started = { out: "", printed: "", ended, stop: (signal = "SIGINT") => (child.kill(signal), ended) };
    child.stdout.on("data", (text) => (started.out += text));
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (started.printed += text));
    this.running.push(started);
    return started;
  }

  /** Starts a server. To restart one, give its `port` again. */
  async serve(words = [], port = 0) {
    const server = this.start(`serve --port ${port}`, ...words);
    const [address] = await until("the server", () => /^\S+(?=\n)/.exec(server.out));
    return Object.assign(server, { address, port: Number(new URL(address).port) });
  }

  async remove() {
    await Promise.all(this.running.map((started) => started.stop()));
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}

module.exports = { Folder, MARKUP, QUICK, exampleRules, puppet };
