"""Runs inside the sandbox: takes a scorer's code, then answers each row with a score or a fault.

The names that it relies on are imported one by one, so that a scorer which patches a module does not break it.
"""

import gc
import os
import sys
from contextvars import Context
from io import FileIO, TextIOWrapper
from itertools import count
from json import dumps, loads
from math import isfinite
from os import write
from types import CodeType, FunctionType, ModuleType

FILENAME = "<scorer>"
MAX_REASON = 10_000
MAX_MESSAGE = 1_000
RECURSION_LIMIT = 1_000
FULL_COLLECTION_ROWS = 500
VARARGS_FLAG = 0x04

Reply = dict[str, object]
Row = dict[str, object]


class ContractError(Exception):
    """The code ran, but is not a scorer or did not give a score. Its arguments are a kind of fault and its details."""

    def __init__(self, kind: str, *details: str, line: int = 0) -> None:
        super().__init__(kind, *details)
        self.line = line


class Scorer:
    """The user's code. Its top level runs again for each row, so that no row sees another's variables."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.code: CodeType | None = None
        # Given up when memory runs out, to leave room for saying so.
        self.reserve = bytes(1 << 20)

    def answer(self, row: Row | None) -> Reply:
        """Scores the row, or with None only checks the code."""
        module = sys.modules["scorer"] = ModuleType("scorer")
        try:
            return self.run(module, row)
        except BaseException as error:  # noqa: BLE001 - even sys.exit fails only this row
            if is_out_of_memory(error):
                self.reserve = b""
                return {**fault(line_of(error), "memory"), "spent": True}
            sys.setrecursionlimit(RECURSION_LIMIT)
            return fault(line_of(error), *describe(error, row))

    def run(self, module: ModuleType, row: Row | None) -> Reply:
        self.code = self.code or compile(self.source, FILENAME, "exec")
        exec(self.code, vars(module))  # noqa: S102 - running the user's code is the point
        score = vars(module).get("score")
        if not callable(score):
            raise ContractError("no_function")
        if isinstance(score, FunctionType):
            check_signature(score)
        return {} if row is None else to_reply(score(row))


def check_signature(score: FunctionType) -> None:
    code = score.__code__
    required = code.co_argcount - len(score.__defaults__ or ())
    required_by_name = code.co_kwonlyargcount - len(score.__kwdefaults__ or ())
    if required > 1 or required_by_name or not (code.co_argcount or code.co_flags & VARARGS_FLAG):
        line = code.co_firstlineno if code.co_filename == FILENAME else 0
        raise ContractError("signature", line=line)


def to_reply(returned: object) -> Reply:
    value, reason = returned, None
    if isinstance(returned, dict):
        if "score" not in returned:
            raise ContractError("no_score_key")
        value, reason = returned["score"], returned.get("reason")
    if value is None:
        raise ContractError("none")
    if not hasattr(type(value), "__float__"):
        raise ContractError("not_number", type(value).__name__, cut(repr(value), 80))
    number = float(value)  # type: ignore[arg-type]
    if not isfinite(number):
        raise ContractError("not_finite", str(number))
    return {"score": number, "reason": "" if reason is None else cut(str(reason), MAX_REASON)}


def is_out_of_memory(error: BaseException) -> bool:
    # With no room left even for a traceback, CPython loses the MemoryError and raises a SystemError.
    # A MemoryError with a message is something else, such as the parser's limit on nesting.
    return isinstance(error, SystemError) or (isinstance(error, MemoryError) and not error.args)


def describe(error: BaseException, row: Row | None) -> tuple[str, ...]:
    """Returns the kind of fault, and then its details."""
    name = type(error).__name__
    try:
        text = cut(str(error), MAX_MESSAGE)
    except BaseException:  # noqa: BLE001 - the user's __str__ can raise anything
        text = ""
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        text = error.msg
    quoted = f"{name}: {text}" if text else name
    match error:
        case ContractError():
            return error.args
        case SystemExit():
            return ("exit",)
        case ModuleNotFoundError():
            return "no_module", quoted
        case KeyError() if row:
            return "no_key", quoted, cut(", ".join(map(repr, row)), MAX_MESSAGE)
    return "quoted", quoted


def line_of(error: BaseException) -> int:
    """Returns the last line of the user's code that ran before the error, or 0."""
    if isinstance(error, ContractError):
        return error.line
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return error.lineno or 0
    line, step = 0, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename == FILENAME:
            line = step.tb_lineno or line
        step = step.tb_next
    return line


def fault(line: int, kind: str, *details: str) -> Reply:
    """fault.go has the message for each kind."""
    return {"fault": {"kind": kind, "details": [cut(detail, 2 * MAX_MESSAGE) for detail in details], "line": line}}


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def tidy(rows_done: int) -> None:
    """Undoes what a row commonly changes outside its own variables, and frees its memory."""
    sys.setrecursionlimit(RECURSION_LIMIT)
    # Scripts often wrap these to set an encoding, and the wrapper closes them when it goes.
    for name, descriptor in ("stdout", 1), ("stderr", 2):
        stream = TextIOWrapper(FileIO(descriptor, "w", closefd=False), "utf-8", "replace")
        vars(sys)[name] = vars(sys)[f"__{name}__"] = stream
    if scorer := sys.modules.pop("scorer", None):
        vars(scorer).clear()
    if random := sys.modules.get("random"):
        random.seed()
    if rows_done % FULL_COLLECTION_ROWS == 0 and rows_done:
        # A library's cache may since have dropped something that was frozen below.
        gc.unfreeze()
    gc.collect()
    # Later collections skip what survived, mostly imported modules, and so take microseconds.
    gc.freeze()


def main() -> None:
    os.environ.clear()
    channel = os.open("/channel", os.O_RDWR)
    with open(channel, "rb", buffering=64 << 10) as requests:
        gc.freeze()
        write(channel, b"{}")
        scorer = Scorer(loads(requests.readline()).removeprefix("\ufeff"))
        row: Row | None = None
        for rows_done in count():
            # A new context holds the default settings of decimal.
            reply = Context().run(scorer.answer, row)
            tidy(rows_done)
            write(channel, dumps(reply).encode())
            row = loads(requests.readline()) or {}
            if row.get("passages", []) is None:
                row["passages"] = []


main()
