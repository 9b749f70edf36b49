"""Othello. Player 1 is Black, and a player who has no move is skipped."""

from __future__ import annotations

from collections.abc import Iterator

from rules_support import Move, Options, Picture, Result, State, View, fail, run

OPTIONS = {"size": 8}
DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def flips(
    board: list[list[int]], row: int, col: int, player: int
) -> Iterator[tuple[int, int]]:
    """Yield the discs that the player would turn over by playing here."""
    size = len(board)
    for down, right in DIRECTIONS:
        r, c, line = row + down, col + right, []
        while 0 <= r < size and 0 <= c < size and board[r][c] == 3 - player:
            line.append((r, c))
            r, c = r + down, c + right
        if line and 0 <= r < size and 0 <= c < size and board[r][c] == player:
            yield from line


def moves_of(board: list[list[int]], player: int) -> Iterator[Move]:
    for row, cells in enumerate(board):
        for col, cell in enumerate(cells):
            if cell == 0 and any(flips(board, row, col, player)):
                yield {"row": row, "col": col}


def discs(state: State) -> list[int]:
    return [sum(row.count(player) for row in state["board"]) for player in (1, 2)]


def setup(options: Options) -> State:
    size = options["size"]
    if size not in range(4, 65, 2):
        fail("The option size must be an even number from 4 to 64.")
    board = [[0] * size for _ in range(size)]
    half = size // 2
    board[half - 1][half] = board[half][half - 1] = 1
    board[half - 1][half - 1] = board[half][half] = 2
    return {"mover": 1, "board": board}


def legal_moves(state: State) -> list[Move]:
    return list(moves_of(state["board"], state["mover"]))


def play(state: State, move: Move) -> State:
    board, player = state["board"], state["mover"]
    here = move["row"], move["col"]
    for row, col in [here, *flips(board, *here, player)]:
        board[row][col] = player
    if any(moves_of(board, 3 - player)):
        state["mover"] = 3 - player
    return state


def result(state: State) -> Result | None:
    # play has tried the other player, so a mover with no move ends the game.
    if any(moves_of(state["board"], state["mover"])):
        return None
    black, white = discs(state)
    winner = None if black == white else 1 if black > white else 2
    return {"winner": winner, "detail": f"{max(black, white)} to {min(black, white)}"}


def view(state: State) -> View:
    return {"board": state["board"]}


def picture(state: State) -> Picture:
    black, white = discs(state)
    return {"grid": state["board"], "text": f"Discs: {black} to {white}"}


if __name__ == "__main__":
    run(setup, legal_moves, play, result, view=view, picture=picture, options=OPTIONS)
