// Talks to the referee. You need not change this file.
// It avoids what Node.js 12 lacks, such as `?.`, because that is the version on Gradescope.
const { performance } = require("perf_hooks");
const readline = require("readline");

/**
 * @typedef {{row: number, col: number}} Move
 * @typedef {{rows: number, cols: number, connect: number, gravity: boolean, exact: boolean,
 *   players: number, me: number, opponent: number, cells: number[][], legal: Move[], moves: Move[],
 *   random: () => number, totalTimeLeft: () => number}} Board
 */

/** @param {number} seed @returns {() => number} */
function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** @param {number} deadline @returns {() => number} */
function countdown(deadline) {
  return () => (deadline - performance.now()) / 1000;
}

/** @param {(board: Board, timeLeft: () => number) => Move | Promise<Move>} chooseMove */
async function run(chooseMove) {
  // Answers keep the real output to themselves, so that console.log cannot disturb them.
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  let random = Math.random;
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const received = performance.now();
    const { type, rules, you, ply, time_ms, time_left_ms = time_ms, seed, board, legal, moves } = JSON.parse(line);
    if (type === "start") {
      if (rules.game !== "connect-n") {
        console.error("This bot plays Connect-N. For chess: referee new --game chess");
        process.exit(1);
      }
      random = seeded(seed);
      write('{"ready":true}\n');
    } else if (type === "turn") {
      const { exact = false, players = 2 } = rules;
      const seats = { players, me: you, opponent: (you % players) + 1 };
      const totalTimeLeft = countdown(received + time_left_ms);
      const position = { ...rules, exact, ...seats, cells: board, legal, moves, random, totalTimeLeft };
      const move = await chooseMove(position, countdown(received + time_ms));
      if (!move || move.col === undefined) {
        console.error(`chooseMove returned ${JSON.stringify(move)}.`);
        console.error("Return {row, col}, even when all moves lose.");
        process.exit(1);
      }
      write(JSON.stringify({ row: move.row, col: move.col, ply }) + "\n");
    }
  }
}

module.exports = { run };
