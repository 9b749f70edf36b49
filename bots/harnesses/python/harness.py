"""Joins a student's code to the referee. Change start to fit your skeleton.

As it stands, each student hands in a player.py such as this:

    def choose_move(board, me):
        for row in reversed(range(len(board))):
            for col in range(len(board[row])):
                if board[row][col] == 0:
                    return row, col
"""

import harness_support as support


def start(game: support.Game) -> support.Play:
    """Load the student's code for a new game, and return what plays each turn.

    game.me, game.opponent   from 1 to game.players; player 1 moves first
    game.rows, game.cols, game.connect, game.gravity, game.exact, game.seconds
    turn.board[row][col]     0 if empty, else the player; row 0 is the top
    turn.legal, turn.moves   lists of (row, col); any other kind of move is a dict
    turn.time_left()         the seconds left for this move
    turn.total_time_left()   all the time left, with any clock or bank
    turn.message             the referee's whole message, as chess needs
    game.options             in a course's own game, the options that were set

    A move is (row, col), a column under gravity, or a dict that is sent as it is.
    In a course's own game, the view's fields are in turn.message, and its "board" is
    turn.board. For moves of another kind, write as in:
        return {"take": choose_move(turn.message["stones"])}

    For a class of any name that extends yours, other than your samples:
        player = support.find_class(Player, skip=["RandomPlayer"])(game.me)
    For a search that keeps its best move in a list until the time is up:
        return turn.best_so_far(lambda: player.think(best), lambda: best[0])
    """
    student = support.load("player.py")
    choose_move = support.need(student, "choose_move")

    def play(turn: support.Turn) -> object:
        return choose_move(turn.board, game.me)

    return play


if __name__ == "__main__":
    support.run(start)
