// Your bot. Change chooseMove, and leave protocol.js as it is.
const { run } = require("./protocol.js");

/**
 * Returns the {row, col} to play.
 *
 * board.cells[row][col]   0 if empty, else board.me or board.opponent; row 0 is the top
 * board.rows, board.cols  the size of the board
 * board.connect           how many in a row win
 * board.exact             whether a longer line does not win
 * board.players           2, 3 or 4; the opponent is then the next in order
 * board.gravity           whether stones fall to the last row
 * board.legal             every {row, col} that you may play
 * board.random()          like Math.random(), but the same when a game is repeated
 * timeLeft()              the seconds left for this move; stop with a fifth to spare
 * board.totalTimeLeft()   all the time left, with any clock or bank
 *
 * @param {import("./protocol.js").Board} board
 * @param {() => number} timeLeft
 * @returns {import("./protocol.js").Move}
 */
function chooseMove(board, timeLeft) {
  console.log(`${board.legal.length} moves to choose from, ${timeLeft().toFixed(2)} s left`);
  return board.legal[Math.floor(board.random() * board.legal.length)];
}

if (require.main === module) run(chooseMove);
module.exports = { chooseMove };
