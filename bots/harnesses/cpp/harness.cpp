// Joins a student's code to the referee. Change start to fit your skeleton.
//
// As it stands, each student hands in a player.cpp such as this:
//
//     #include <utility>
//     #include <vector>
//
//     std::pair<int, int> choose_move(const std::vector<std::vector<int>>& board, int me) {
//         for (int row = board.size() - 1; row >= 0; row--)
//             for (int col = 0; col < int(board[row].size()); col++)
//                 if (board[row][col] == 0) return {row, col};
//         return {0, 0};
//     }
#include "harness_support.hpp"

std::pair<int, int> choose_move(const std::vector<std::vector<int>>& board, int me);

// Makes the student's player for a new game, and returns what plays each turn.
//
//     game.me, game.opponent   from 1 to game.players; player 1 moves first
//     game.rows, game.cols, game.connect, game.gravity, game.exact, game.seconds
//     turn.board[row][col]     0 if empty, else the player; row 0 is the top
//     turn.legal, turn.moves   vectors of (row, col) pairs; any other kind of move is only in field()
//     turn.time_left()         the seconds left for this move
//     turn.total_time_left()   all the time left, with any clock or bank
//     turn.field("fen")        any field of the referee's message, as chess needs
//
// A move is a (row, col) pair, a column under gravity, or a std::string that holds a JSON object.
// In a course's own game, field() and number() read the view and the options, and the view's "board" is
// turn.board. For moves of another kind, write as in:
//     return "{\"take\":" + std::to_string(choose_move(turn.number("stones"))) + "}";
//
// For a class of any name that extends yours (harness.toml shows how to have it found):
//     auto player = std::make_shared<::STUDENT_CLASS>(game.me);
// For a search that keeps its best move in a std::atomic<int> until the time is up:
//     return turn.best_so_far([&] { think(turn.board, best); }, [&] { return best.load(); });
harness::Play harness::start(const Game& game) {
    return [game](const Turn& turn) { return choose_move(turn.board, game.me); };
}
