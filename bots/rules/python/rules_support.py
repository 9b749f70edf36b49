"""Talks to the referee for a game's rules. You need not change this file."""

from __future__ import annotations

import functools
import json
import os
import random
import reprlib
import signal
import sys
import traceback
from types import FrameType
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn, TextIO

if TYPE_CHECKING:
    from collections.abc import Callable

    _Object = dict[str, Any]
else:
    # Python 3.8 cannot subscript dict.
    _Object = dict

Move = _Object
Options = _Object
Picture = _Object
Result = _Object
State = _Object
View = _Object

_REPLY_KEYS = frozenset(["ply", "info"])
_TURN_KEYS = frozenset(
    ["type", "rules", "you", "ply", "time_ms", "time_left_ms", "seed", "moves", "legal"]
)
# The referee gives up after 10 seconds, and then it is too late to say where.
_SLOW_SECONDS = 8
_MOST_FRAMES = 6

_dumps = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def run(
    setup: Callable[[Options], State],
    legal_moves: Callable[[State], list[Move]],
    play: Callable[[State, Move], State],
    result: Callable[[State], Result | None],
    *,
    view: Callable[[State], View] | None = None,
    picture: Callable[[State], Picture] | None = None,
    options: Options | None = None,
) -> None:
    """Answer the referee until it has no more to ask. `options` holds the defaults."""

    def answer(request: dict[str, Any]) -> str:
        if request["type"] == "start":
            fail(
                "These are a game's rules, and not a bot. Try: referee check --game PATH"
            )
        # The seed travels with the state, because one process serves many games.
        is_setup = request["type"] == "setup"
        seed = request["seed"] if is_setup else request["state"]["seed"]
        ply = 0 if is_setup else request["state"]["ply"] + 1
        random.seed(seed << 32 | ply)
        if is_setup:
            chosen = _options(options or {}, request.get("options") or {})
            source, state = "setup", setup(chosen)
        else:
            source, state = "play", play(request["state"]["game"], request["move"])
        text = _state(source, state)
        reply = f'{{"state":{{"seed":{seed},"ply":{ply},"game":{text}}}'
        ending = result(state)
        if ending is None:
            reply += f',"mover":{_mover(source, state)}'
            reply += f',"legal":{_legal(legal_moves(state))}'
            if view:
                reply += f',"view":{_view(view(state))}'
        else:
            reply += f',"result":{_result(ending)}'
        if picture:
            reply += f',"picture":{_picture(picture(state))}'
        return reply + "}\n"

    requests, answers = _take_over()
    if requests.isatty():
        fail(f"The referee runs these rules. Try: referee check --game {sys.argv[0]}")
    _watch(0)
    for line in requests:
        _watch(_SLOW_SECONDS)
        try:
            reply = answer(json.loads(line))
        except Exception as error:  # noqa: BLE001
            stack = _short(traceback.extract_tb(error.__traceback__))
            cause = "".join(traceback.format_exception_only(type(error), error))
            fail(f"Traceback (most recent call last):\n{stack}{cause.rstrip()}")
        _watch(0)
        answers.write(reply.encode())
        answers.flush()


def fail(message: str) -> NoReturn:
    """Stop the run with this message, as for an option that makes no sense."""
    sys.exit(message)


def _wrong(function: str, value: object, remedy: str) -> NoReturn:
    fail(f"{function} returned {reprlib.repr(value)}. {remedy}")


def _options(defaults: Options, given: Options) -> Options:
    for name, value in given.items():
        if name not in defaults:
            known = ", ".join(defaults) or "none (give run its options=...)"
            fail(f"This game has no option {name!r}. Its options are: {known}.")
        default = defaults[name]
        kinds = (int, float) if type(default) is float else (type(default),)
        if default is not None and type(value) not in kinds:
            fail(
                f"The option {name} cannot be {_dumps(value)}. "
                f"Give the same kind of value as its default, {_dumps(default)}."
            )
    # A game that changed a default list would otherwise change the next game too.
    return {**json.loads(_encode("The table of options", defaults)), **given}


def _state(function: str, state: object) -> str:
    if not isinstance(state, dict):
        _wrong(function, state, 'Return the state, a dict such as {"mover": 1}.')
    return _encode(f"The state from {function}", state, comes_back=True)


def _mover(function: str, state: State) -> int:
    mover = state.get("mover")
    if type(mover) is not int or mover not in (1, 2):
        found = f"the mover {reprlib.repr(mover)}" if "mover" in state else "no mover"
        fail(f'The state from {function} has {found}. Set state["mover"] to 1 or 2.')
    return mover


def _legal(moves: object) -> str:
    if not isinstance(moves, list):
        _wrong("legal_moves", moves, 'Return a list, such as [{"take": 1}].')
    if not moves:
        fail(
            "legal_moves returned no moves, but result says that the game goes on. "
            'End the game in result, or offer a move such as {"pass": True}.'
        )
    for move in moves:
        if not (isinstance(move, dict) and move and _REPLY_KEYS.isdisjoint(move)):
            fail(
                f"legal_moves returned the move {reprlib.repr(move)}. Make each move a "
                'dict such as {"row": 2, "col": 3}, with no key "ply" or "info".'
            )
    return _encode("The list from legal_moves", moves, comes_back=True)


def _result(ending: object) -> str:
    if not isinstance(ending, dict) or ending.keys() - {"detail"} != {"winner"}:
        example = '{"winner": 1, "detail": "34 to 30"}'
        _wrong("result", ending, f"Return None while the game goes on, or {example}.")
    if type(ending["winner"]) is bool or ending["winner"] not in (1, 2, None):
        _wrong("result", ending, "The winner must be 1, 2, or None for a draw.")
    if not isinstance(ending.get("detail", ""), str):
        _wrong("result", ending, "The detail must be a string.")
    return _dumps({**ending, "winner": ending["winner"] and int(ending["winner"])})


def _view(view: object) -> str:
    if not isinstance(view, dict):
        _wrong("view", view, 'Return a dict, such as {"stones": 7}.')
    if not _TURN_KEYS.isdisjoint(view):
        key = min(_TURN_KEYS.intersection(view))
        fail(f"view returned the key {key!r}, which a bot's turn has too. Rename it.")
    return _encode("The dict from view", view)


def _picture(picture: object) -> str:
    if not (isinstance(picture, dict) and picture and {"grid", "text"} >= set(picture)):
        _wrong("picture", picture, 'Return a dict with a "grid", a "text" or both.')
    if not isinstance(picture.get("text", ""), str):
        _wrong("picture", picture, "The text must be one string.")
    grid, lists = picture.get("grid", []), (list, tuple)
    if not (isinstance(grid, lists) and all(isinstance(row, lists) for row in grid)):
        _wrong("picture", picture, "The grid must be a list of rows, each a list.")
    return _encode("The dict from picture", picture)


def _encode(what: str, value: object, comes_back: bool = False) -> str:
    """Return value as JSON. One that comes back must then be equal to what it was."""
    try:
        text = _dumps(value)
        # This is several times faster than a walk, which only has to name the place.
        if not comes_back or json.loads(text) == value:
            return text
    except (TypeError, ValueError, RecursionError):
        pass
    try:
        problem = _flaw(value, "") or "a value that changes when it is stored"
    except RecursionError:
        problem = "a list or dict that contains itself. Store a copy"
    fail(f"{what} has {problem}.")


def _flaw(value: object, path: str) -> str | None:
    """Describe the first part of value that JSON cannot keep, with its remedy."""
    place = f" at {path}" if path else ""
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                return f"the key {key!r}{place}. Use strings as keys, or use a list"
        parts = list(value.items())
    elif isinstance(value, list):
        parts = list(enumerate(value))
    elif isinstance(value, tuple):
        return f"a tuple{place}, which would come back as a list. Use a list"
    elif isinstance(value, (set, frozenset)):
        return f"a set{place}, which JSON cannot hold. Use a sorted list"
    elif isinstance(value, float) and value - value != 0:
        return f"{value}{place}, which JSON cannot hold. Use an ordinary number"
    elif value is None or isinstance(value, (str, int, float)):
        return None
    else:
        return (
            f"a value of type {type(value).__name__}{place}, which JSON cannot hold. "
            "Use only int, float, str, bool, None, list and dict"
        )
    flaws = (_flaw(part, f"{path}[{key!r}]") for key, part in parts)
    return next(filter(None, flaws), None)


def _short(stack: traceback.StackSummary) -> str:
    """Format the last few frames that are in the rules' own folder."""
    frames = [frame for frame in stack if frame.filename != __file__]
    folder = os.path.dirname(os.path.realpath(__file__)) + os.sep
    own = [f for f in frames if os.path.realpath(f.filename).startswith(folder)]
    lines = traceback.format_list((own or frames)[-_MOST_FRAMES:])
    return "".join(lines).replace(folder, "")


def _report_slowness(number: int, frame: FrameType | None) -> None:
    stack = _short(traceback.extract_stack(frame))
    report = f"The rules have run for {_SLOW_SECONDS} seconds, and are now here:\n"
    # The signal may have interrupted a print, and sys.stderr cannot be entered twice.
    os.write(2, (report + stack).encode(errors="replace"))


def _watch(seconds: int) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)


@functools.lru_cache(maxsize=None)  # noqa: UP033
def _take_over() -> tuple[TextIO, BinaryIO]:
    """Return the requests and the answers, which print and input then cannot reach."""
    streams = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _report_slowness)
    _watch(_SLOW_SECONDS)
    return streams


def _importer() -> str | None:
    """Return the name of the module that is importing this one."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    names = (frame.f_globals.get("__name__", "") for frame in frames)
    return next((n for n in names if n != __name__ and "importlib" not in n), None)


# Rules may print or hang before they call run. But a bot may import the rules for its
# search, and it must keep its own input and output.
if _importer() == "__main__":
    _take_over()
