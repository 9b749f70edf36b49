"""Wins at once if it can, and otherwise prefers an extra turn, then a full store."""

from collections.abc import Callable

from protocol import Move, Turn, run_any_game


def choose_move(turn: Turn, time_left: Callable[[], float]) -> Move:
    pits, stores = turn.view["pits"], turn.view["stores"]
    me, other = turn.me - 1, turn.opponent - 1
    store = len(pits[me])

    def worth(move: Move) -> tuple[bool, bool, int, int]:
        holes = [*pits[me], stores[me], *pits[other]]
        start = move["pit"]
        seeds, holes[start] = holes[start], 0
        for step in range(1, seeds + 1):
            holes[(start + step) % len(holes)] += 1
        last = (start + seeds) % len(holes)
        if last < store and holes[last] == 1 and holes[-1 - last]:
            holes[store] += 1 + holes[-1 - last]
            holes[last] = holes[-1 - last] = 0
        mine, theirs = sum(holes[:store]), sum(holes[store + 1 :])
        wins = 0 in (mine, theirs) and mine + holes[store] > theirs + stores[other]
        return wins, last == store, holes[store], start

    return max(turn.legal, key=worth)


if __name__ == "__main__":
    run_any_game(choose_move)
