"""Talks to the referee and loads the student's code. You need not change this file."""

from __future__ import annotations

import sys

# A student's file may have the name of a standard module, as token.py does.
_own_folder, _preloaded = sys.path.pop(0), set(sys.modules)

import _thread
import builtins
import functools
import importlib.machinery
import importlib.util
import inspect
import json
import operator
import os
import random
import reprlib
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

_SUPPORT = Path(__file__).resolve()
_FOLDER = _SUPPORT.parent
_staff_files = {_SUPPORT, _FOLDER / "harness.py"}
_loaded: list[str] = []

sys.path.insert(0, _own_folder)
_standard = set(sys.modules) - _preloaded


class Game:
    """The rules and the seat, which hold for a whole game."""

    def __init__(self, message: dict[str, Any]) -> None:
        rules = message["rules"]
        self.message = message
        self.rows: int = rules.get("rows", 0)
        self.cols: int = rules.get("cols", 0)
        self.connect: int = rules.get("connect", 0)
        self.gravity: bool = rules.get("gravity", False)
        self.exact: bool = rules.get("exact", False)
        self.players: int = rules.get("players", 2)
        self.options: dict[str, Any] = rules.get("options", {})
        self.me: int = message["you"]
        self.opponent = self.me % self.players + 1
        self.seconds: float = message["time_ms"] / 1000
        self.seed: int = message["seed"]


class Turn(Game):
    """The position in which the student is to move."""

    def __init__(self, message: dict[str, Any]) -> None:
        super().__init__(message)
        self._deadline = time.monotonic() + self.seconds
        self.board: list[list[Any]] = message.get("board", [])
        self.legal = self._moves("legal")
        self.moves = self._moves("moves")

    def _moves(self, key: str) -> list[Any]:
        moves = self.message.get(key, [])
        return [(m["row"], m["col"]) if _is_cell(m) else m for m in moves]

    def time_left(self) -> float:
        """Return the seconds that remain for this move."""
        return self._deadline - time.monotonic()

    def total_time_left(self) -> float:
        """Return the seconds until a loss on time, counting a clock or a bank."""
        total_ms: int = self.message.get("time_left_ms", self.message["time_ms"])
        return self.time_left() + total_ms / 1000 - self.seconds

    def best_so_far(
        self, search: Callable[[], object], best: Callable[[], object]
    ) -> object:
        """Run search until it returns or the time is nearly up, and return best()."""
        spare = min(0.02 + self.seconds / 10, 0.5)
        return _TimedSearch(best).run(search, self.time_left() - spare)


Play = Callable[[Turn], object]


def load(file: str) -> ModuleType:
    """Import a student's file, without running its `__main__` block."""
    path = _FOLDER / file
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if not (path.is_file() and spec and spec.loader):
        _fail(f"{file}: The submission has no such Python file.")
    _loaded.append(file)
    _staff_files.discard(path)
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    for name in _standard & {each.stem for each in path.parent.glob("*.py")}:
        _standard.remove(name)
        del sys.modules[name]
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def need(owner: object, name: str) -> Any:
    """Return a module's function or class, or a player's method, which must exist."""
    if not hasattr(owner, name):
        place = "The file" if isinstance(owner, ModuleType) else type(owner).__name__
        _reject(f"{place} must define {name}. Check its spelling and indentation.")
    return getattr(owner, name)


def find_class(base: type, skip: Iterable[str] = ()) -> Any:
    """Return the most derived subclass of base in the student's loaded files."""
    modules, skipped = _student_modules(), set(skip)
    subclasses = {
        value
        for name, module in modules.items()
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == name
        if base in value.__mro__[1:] and value.__name__ not in skipped
    }
    # An unfinished class is taken if it is all there is: Python says what it lacks.
    fits = {each for each in subclasses if not inspect.isabstract(each)} or subclasses
    leaves = list(fits - {parent for each in fits for parent in each.__mro__[1:]})
    if not leaves:
        _reject(f"No class of yours extends {base.__name__}. Write one that does.")
    if len(leaves) > 1:
        names = ", ".join(sorted(each.__name__ for each in leaves))
        _reject(f"Several classes extend {base.__name__}: {names}. Keep only one.")
    return leaves[0]


def run(start: Callable[[Game], Play]) -> None:
    """Answer the referee until it has no more to ask."""
    if _messages.isatty():
        _fail("The referee runs this harness. Try: referee check FILE --harness DIR")
    # All that the harness imported before any student's code is the staff's.
    _staff_files.update(Path(m.__file__ or "") for m in _student_modules().values())
    seeder = _Seeder()
    sys.meta_path.insert(0, seeder)
    for line in _messages:
        message = json.loads(line)
        try:
            if message["type"] == "start":
                # A reused process must not carry global variables into its next game.
                for name in _student_modules():
                    del sys.modules[name]
                _loaded.clear()
                seeder.seed(message["seed"])
                play = start(Game(message))
                _send({"ready": True})
            elif message["type"] == "turn":
                turn = Turn(message)
                _send({"ply": message["ply"], **_reply(play(turn), turn)})
        except BaseException as error:  # noqa: BLE001
            _fail(_describe(error))


def _send(reply: dict[str, object]) -> None:
    print(json.dumps(reply, default=operator.index), file=_answers, flush=True)


def _is_cell(move: dict[str, Any]) -> bool:
    return len(move) == 2 and type(move.get("row")) is type(move.get("col")) is int


def _reply(move: Any, turn: Turn) -> dict[str, object]:
    if isinstance(move, dict):
        return move
    if move is None:
        _reject("The move was None. Return a move even when all moves lose.")
    legal = turn.message.get("legal", [])
    if legal and not any(map(_is_cell, legal)):
        _reject(f"The move was {reprlib.repr(move)}. Return a dict such as {legal[0]}.")
    try:
        if turn.gravity and not hasattr(move, "__len__"):
            return {"col": _whole(move)}
        row, col = move
        return {"row": _whole(row), "col": _whole(col)}
    except (TypeError, ValueError, OverflowError):
        form = "a column or (row, col)" if turn.gravity else "(row, col)"
        _reject(f"The move was {reprlib.repr(move)}. Return {form}, in whole numbers.")


def _whole(number: Any) -> int:
    if isinstance(number, bool) or int(number) != number:
        raise ValueError
    return int(number)


def _local_name(file: str) -> str | None:
    """Return the short name of a file in the joined folder, and None for a library."""
    path = _FOLDER / file
    if _FOLDER in path.parents and "site-packages" not in path.parts and path.is_file():
        return path.relative_to(_FOLDER).as_posix()
    return None


def _is_students(file: str) -> bool:
    return _local_name(file) is not None and _FOLDER / file not in _staff_files


def _student_modules() -> dict[str, ModuleType]:
    # getattr would wake modules that load themselves lazily.
    return {
        name: module
        for name, module in list(sys.modules.items())
        if _is_students(inspect.getattr_static(module, "__file__", None) or "")
    }


class _Seeder:
    """Seeds random, and numpy whenever it is imported: importing it here is slow."""

    value = 0

    def seed(self, value: int) -> None:
        self.value = value
        random.seed(value)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(value)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name != "numpy.random":
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            module.seed(self.value)

        spec.loader.exec_module = execute_and_seed
        return spec


class _OutOfTime(BaseException):
    """Unwinds a search. `except Exception` does not catch it."""


class _TimedSearch:
    """Runs a search on the main thread, the only one that Python can interrupt."""

    def __init__(self, best: Callable[[], object]) -> None:
        self.best = best
        self.answers: list[object] = []
        self.done = threading.Event()

    def run(self, search: Callable[[], object], seconds: float) -> object:
        # SIGALRM is left to students who keep time with it, and Windows has none.
        signal.signal(signal.SIGINT, self.stop)
        timer = threading.Thread(target=self.interrupt, args=[seconds], daemon=True)
        timer.start()
        try:
            self.enter(search)
        except BaseException:
            if not self.answers:
                raise
        finally:
            self.done.set()
            sys.settrace(None)
            timer.join()
        return self.answers[0] if self.answers else self.best()

    def enter(self, search: Callable[[], object]) -> None:
        search()

    def interrupt(self, seconds: float) -> None:
        while not self.done.wait(min(seconds, threading.TIMEOUT_MAX)):
            seconds = 0.002
            if sys.platform == "win32":
                _thread.interrupt_main()
            else:
                # Only a real signal wakes a search that is asleep.
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def stop(self, number: int, frame: FrameType | None) -> None:
        frames = []
        while frame and frame.f_code is not _TimedSearch.enter.__code__:
            frames.append(frame)
            frame = frame.f_back
        # Either the search is over, or its tracers are unwinding it already.
        if not frame or any(isinstance(each.f_trace, _Tracer) for each in frames):
            return
        if self.answers:
            # A bare `except:` swallowed the first try, so from now every line raises.
            for each in frames:
                _Tracer.attach(each, self.done)
        else:
            # The search may spoil its move while it is being unwound.
            self.answers.append(self.best())
        raise _OutOfTime


class _Tracer(functools.partial[None]):
    """Raises at each line. Python drops a tracer that raises, so it attaches another.

    It is a partial because the frame of a `__call__` would keep it alive.
    """

    @staticmethod
    def attach(frame: FrameType, done: threading.Event) -> None:
        if not (done.is_set() or frame.f_trace or frame.f_globals is globals()):
            frame.f_trace = _Tracer(_Tracer.refuse, done)
            sys.settrace(lambda *event: None)

    @staticmethod
    def refuse(done: threading.Event, frame: FrameType, event: str, _: object) -> None:
        if event == "line" and not done.is_set():
            raise _OutOfTime

    def __del__(self) -> None:
        if not self.args[0].is_set():
            self.attach(sys._getframe(1), self.args[0])


def _describe(error: BaseException) -> str:
    """Return a traceback that starts at the student's line, in nine lines or fewer."""
    stack = traceback.extract_tb(error.__traceback__)[::-1]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        stack.insert(0, traceback.FrameSummary(error.filename, error.lineno, ""))
        text = error.msg
    local = [f for f in stack if _local_name(f.filename) not in (None, _SUPPORT.name)]
    own = [f for f in local if _is_students(f.filename)] or local
    lines = f"{type(error).__name__}: {text}".strip(": \n").splitlines()[:3]
    if not own:
        return "\n".join(lines)

    def place(frame: traceback.FrameSummary) -> str:
        name = _local_name(frame.filename) or Path(frame.filename).name
        return f"{name}:{frame.lineno}"

    # A function with the wrong parameters fails at the staff's call, before it starts.
    if _loaded and own is local and isinstance(error, TypeError) and "argument" in text:
        lines[0] = f"{_loaded[0]}: {lines[0]}"
        lines.append(f"  called from {place(own[0])}, in {own[0].name}")
    else:
        lines[0] = f"{place(own[0])}: {lines[0]}"
    lines.append(f"    {own[0].line}")
    inner = stack[0]
    is_internal = inner.filename.startswith("<") or Path(inner.filename) == _SUPPORT
    if inner is not own[0] and not is_internal:
        lines.append(f"  raised at {place(inner)}, in {inner.name}")
    # Leaving out repeats keeps a deep recursion short.
    lines += dict.fromkeys(f"  called from {place(f)}, in {f.name}" for f in own[1:])
    return "\n".join(line[:300] for line in lines[:9])


def _reject(problem: str) -> NoReturn:
    _fail(f"{_loaded[0]}: {problem}" if _loaded else problem)


def _fail(report: str) -> NoReturn:
    # The student may have replaced sys.stderr, or left a thread that would delay exit.
    os.write(2, f"\n{report}\n".encode(errors="replace"))
    os._exit(1)


def _no_input(prompt: object = "") -> str:
    raise RuntimeError("Remove input(): nobody types here, and the board is given.")


# This is done on import, because a staff file that the harness imports may print too.
_messages = os.fdopen(os.dup(0), encoding="utf-8")
_answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
builtins.input = _no_input
