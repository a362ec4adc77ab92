"""Tells a test that the run's end cuts short from a control loop, which always ends so.

Both are waiting when the run ends, and differ only in what they had left to do. So this reads the
source from each waiting line outwards, for a check that will now never run: an assertion, a raise
or an exit with a status. Those in an open-ended loop around the wait are its guards, which have
run in each round, and do not count.
"""

from __future__ import annotations

import ast
import linecache
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import cache
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

_TEST_RUNNERS = ("unittest.case", "unittest.suite", "_pytest.")
_LIBRARIES = (os.path.dirname(os.__file__), os.path.dirname(__file__), "<frozen")
_ENDS = "BaseException|SystemExit|RunEnded|CancelledError"
_FINITE = re.compile("range|arange|linspace|zip|product|list|sorted|reversed|items|values|split")
_CLEANS_UP = re.compile("close|stop|shutdown|disable|disconnect|clean_?up")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LOOPS = (ast.While, ast.For, ast.AsyncFor)

Block = list[ast.stmt]


class Rest(NamedTuple):
    """What a thread or a coroutine leaves undone. Places are FILE:LINE, or empty for none."""

    waits_at: str
    check: str
    has_more: bool  # any statement at all


# ---------------------------------- Source --------------------------------------------------------


def is_library(path: str) -> bool:
    return path.startswith(_LIBRARIES) or "-packages/" in path


@cache
def _parse(path: str) -> ast.Module:
    text = "" if path.endswith(".so") else "".join(linecache.getlines(path))
    command = getattr(sys, "orig_argv", [])
    if path == "<string>" and sys.argv[:1] == ["-c"] and len(command) > len(sys.argv):
        text = command[-len(sys.argv)]
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.parse("")


def _body(code: CodeType) -> Block:
    """Empty for a lambda or a comprehension."""
    module, first_line = _parse(code.co_filename), code.co_firstlineno
    if code.co_name == "<module>":
        return module.body
    for node in ast.walk(module):
        if isinstance(node, _FUNCTIONS) and [*node.decorator_list, node][0].lineno == first_line:
            return node.body
    return []


def _own_functions(stack: list[FrameType]) -> dict[str, list[tuple[str, Block]]]:
    """The program's functions and methods by name, each with its file."""
    paths = {frame.f_code.co_filename for frame in stack}
    modules = (module for module in list(sys.modules.values()) if type(module) is ModuleType)
    paths |= {str(vars(module).get("__file__")) for module in modules}
    functions: dict[str, list[tuple[str, Block]]] = {}
    for path in sorted(path for path in paths if not is_library(path)):
        for node in ast.walk(_parse(path)):
            if isinstance(node, _FUNCTIONS):
                functions.setdefault(node.name, []).append((path, node.body))
    return functions


def _blocks(statement: ast.AST) -> list[Block]:
    parts = [statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
    blocks = (getattr(part, key, None) for part in parts for key in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block]


def _around(block: Block, line: int) -> Iterator[tuple[ast.stmt, Block | None, Block]]:
    """From the inside out: each statement, its block that has the line, and those after it."""
    for index, statement in enumerate(block):
        if statement.lineno <= line <= (statement.end_lineno or 0):
            reached = (b for b in _blocks(statement) if b[0].lineno <= line)
            inner = max(reached, key=lambda b: b[0].lineno, default=None)
            yield from _around(inner or [], line)
            yield statement, inner, block[index + 1 :]
            return


def _nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """In the order of the source, without what is only defined there or handles an error."""
    for node in roots:
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.Lambda, ast.ExceptHandler)):
            yield node
            yield from _nodes(ast.iter_child_nodes(node))


def _called(node: ast.AST | None) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", getattr(function, "attr", "")))


def _look_up(node: ast.AST, names: Mapping[str, Any]) -> object:
    """The value of a dotted name, or None. It reads no property."""
    if isinstance(node, ast.Attribute):
        return getattr(_look_up(node.value, names), "__dict__", {}).get(node.attr)
    return names.get(node.id) if isinstance(node, ast.Name) else None


# ---------------------------------- Checks --------------------------------------------------------


def _may_fail(status: ast.AST | None) -> bool:
    return status is not None and bool(getattr(status, "value", True))


def _asserts(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or _called(node).startswith("assert")


def _exits(node: ast.AST) -> bool:
    return _called(node) in ("exit", "_exit", "quit", "SystemExit")


def _is_check(node: ast.AST, returns_status: bool) -> bool:
    if isinstance(node, ast.Call) and _exits(node):
        return any(map(_may_fail, node.args))
    if isinstance(node, ast.Raise):
        return _called(node.exc) != "SystemExit"
    if isinstance(node, ast.Return):
        return returns_status and _may_fail(node.value)
    return _asserts(node)


def _is_finite(items: ast.AST, names: Mapping[str, Any]) -> bool:
    if isinstance(items, ast.Call):
        if _called(items) == "enumerate" and items.args:
            return _is_finite(items.args[0], names)
        return bool(_FINITE.fullmatch(_called(items)))
    is_named = isinstance(items, (ast.Name, ast.Attribute))
    return not is_named or isinstance(_look_up(items, names), Sized)


def _catches(statement: ast.stmt, exceptions: str) -> bool:
    """Whether it ends any exception whose name that regular expression matches."""

    def names_one(node: ast.AST | None) -> bool:
        return bool(re.search(rf"\b({exceptions})\b", ast.dump(node) if node else "BaseException"))

    if isinstance(statement, ast.With):
        return any(map(names_one, statement.items))
    return any(
        names_one(handler.type)
        and not any(isinstance(node, ast.Raise) or _exits(node) for node in _nodes(handler.body))
        for handler in getattr(statement, "handlers", [])
    )


def _ways_out(loop: Block) -> list[Block]:
    """The branches that end in a break or a return."""
    blocks = (b for node in _nodes(loop) if isinstance(node, ast.stmt) for b in _blocks(node))
    return [block for block in blocks if isinstance(block[-1], (ast.Break, ast.Return))]


def _gives_up(block: Block) -> bool:
    """It ends the program in the same way, whatever has happened."""
    last = block[-1] if block else None
    call = getattr(last, "value", None)
    is_fixed = isinstance(call, ast.Call) and all(isinstance(a, ast.Constant) for a in call.args)
    is_plain = not any(isinstance(node, ast.If) or _asserts(node) for node in _nodes(block))
    return is_plain and (isinstance(last, ast.Raise) or bool(call and is_fixed and _exits(call)))


class _Unwinding:
    """Follows the end outwards through a stack."""

    def __init__(self, stack: list[FrameType], can_be_caught: bool) -> None:
        self.can_be_caught = can_be_caught
        self.is_caught = False
        self.check = ""
        self.has_more = False
        self.unseen = _own_functions(stack)
        for frame in stack:
            if self.has_more or not is_library(frame.f_code.co_filename):
                self._leave(frame)

    def _checks(self, block: Block, path: str, returns_status: bool = False) -> Iterator[str]:
        """Also those in the program's functions that the block names, each of them once."""
        for node in _nodes(block):
            if _is_check(node, returns_status):
                yield f"{path}:{getattr(node, 'lineno', 0)}"
            name = node.id if isinstance(node, ast.Name) else _called(node)
            if not _CLEANS_UP.match(name):
                for other, body in self.unseen.pop(name, []):
                    yield from self._checks(body, other)

    def _leave(self, frame: FrameType) -> None:
        path, caller = frame.f_code.co_filename, frame.f_back
        names = {**frame.f_globals, **frame.f_locals}
        call = linecache.getline(caller.f_code.co_filename, caller.f_lineno) if caller else ""
        returns_status = bool(re.search(r"[eE]xit\(", call))

        def skip(block: Block) -> None:
            if block and not self.is_caught and not is_library(path):
                self.check = self.check or next(self._checks(block, path, returns_status), "")
                self.has_more |= bool(self.check) or not isinstance(block[0], ast.Return)

        for statement, inner, later in _around(_body(frame.f_code), frame.f_lineno):
            if isinstance(statement, _LOOPS) and inner is not statement.orelse:
                if isinstance(statement, ast.For) and _is_finite(statement.iter, names):
                    skip([statement])
                else:
                    self.check, self.has_more = "", False
                    ways_out = _ways_out(statement.body)
                    for block in ways_out:
                        skip([each for each in block if any(map(_asserts, _nodes([each])))])
                    list(self._checks([statement], path))  # these have run
                    later = statement.orelse + later
                    if not ways_out and _gives_up(later):
                        continue
            elif inner is None:
                if any(map(_asserts, _nodes([statement]))) or _blocks(statement):
                    skip([statement])
            elif inner is getattr(statement, "body", None) and not isinstance(statement, ast.If):
                skip(getattr(statement, "orelse", []))
                if self.can_be_caught and _catches(statement, "RunEnded"):  # so it expects the end
                    self.check, self.has_more = "", False
                self.is_caught |= self.can_be_caught and _catches(statement, _ENDS)
            skip(later)


def _rest(stack: list[FrameType], can_be_caught: bool) -> Rest:
    own = [frame for frame in stack if not is_library(frame.f_code.co_filename)]
    place = f"{own[0].f_code.co_filename}:{own[0].f_lineno}" if own else "a library"
    if any(str(frame.f_globals.get("__name__")).startswith(_TEST_RUNNERS) for frame in stack):
        return Rest(place, "the rest of the tests", True)
    unwinding = _Unwinding(stack, can_be_caught)
    return Rest(place, unwinding.check and f"the check at {unwinding.check}", unwinding.has_more)


def _coroutine_stacks(asyncio: ModuleType | None) -> Iterator[list[FrameType]]:
    loop = asyncio and asyncio._get_running_loop()
    for task in asyncio.all_tasks(loop) if asyncio and loop else ():
        stack, coroutine = [], task.get_coro()
        while getattr(coroutine, "cr_frame", None):
            stack.append(coroutine.cr_frame)
            coroutine = coroutine.cr_await
        yield stack[::-1]


def left_undone(frame: FrameType | None, can_be_caught: bool) -> list[Rest]:
    """For the thread that waits in this frame, and for the caller's coroutines, in one order."""
    stack = []
    while frame:
        stack.append(frame)
        frame = frame.f_back
    stacks = [stack, *_coroutine_stacks(sys.modules.get("asyncio"))]
    return sorted(_rest(each, can_be_caught) for each in stacks)
