"""Runs steps in one namespace, as a notebook runs cells."""

import ast
import contextlib
import functools
import importlib
import io
import linecache
import mmap
import os
import resource
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg

from . import errors, fonts, frames, habits, magics, printing, repeats
from .channel import Message
from .charts import Charts, is_drawing
from .factors import Factors
from .originals import Originals
from .rebuilding import Rebuilding
from .results import Results
from .tables import Builtins, Tables
from .variables import Usage, Variables, describe_progress, name_table, split_at_error

RESERVE_BYTES = 4 << 20


@contextlib.contextmanager
def memory_limit(megabytes: int) -> Iterator[None]:
    """A soft limit, because a later step may be given more and a hard one can never be raised."""
    before = resource.getrlimit(resource.RLIMIT_AS)
    wanted, hard = megabytes << 20, before[1]
    soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    # Lifting the limit takes memory too, and code may have used the last of it.
    reserve = mmap.mmap(-1, RESERVE_BYTES)
    resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    try:
        yield
    finally:
        del reserve
        resource.setrlimit(resource.RLIMIT_AS, before)


def draw_first_figure() -> None:
    """Loads the fonts, the PNG writer and pandas' plotting, without capturing a figure."""
    importlib.import_module("pandas.plotting._matplotlib")
    canvas = FigureCanvasAgg(plt.Figure(figsize=(2, 2)))
    canvas.figure.add_subplot(title="図").plot([0, 1])
    canvas.print_png(io.BytesIO())


def compile_cell(tree: ast.Module, filename: str) -> list[types.CodeType]:
    """The statements and, apart from them, a last expression."""
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return [compile(tree, filename, "exec")]
    return [
        compile(ast.Module(tree.body[:-1], []), filename, "exec"),
        compile(ast.Expression(last.value), filename, "eval"),
    ]


class Notebook:
    def __init__(self) -> None:
        printing.configure()
        fonts.install()
        self._folder = os.getcwd()
        self._charts = Charts(self._folder)
        # What the model is to be told after the step, each thing once.
        self._notes: dict[str, None] = {}
        self._tables = Tables(self._folder, self._notes.setdefault)
        self._originals = Originals(self._folder, self._notes.setdefault)
        self._results = Results(self._folder, self._tables.list_loaded)
        self._factors = Factors()
        self._n_steps = 0
        self._has_drawn = False

        self.module = types.ModuleType("__main__")
        self._namespace = vars(self.module)
        self._repeats = repeats.Repeats(self._namespace, self._tables, self._notes.setdefault)
        fallback = Builtins(self._namespace, self._tables)
        fallback[repeats.HOOK] = self._repeats.observe
        fallback.update(
            display=self._display,
            exit=sys.exit,
            input=habits.refuse_input,
            print=self._make_print(),
            quit=sys.exit,
            tables=self._tables,
        )
        self._namespace.update(__builtins__=fallback, np=np, pd=pd, plt=plt, tables=self._tables)
        self._variables = Variables(self._namespace, self._tables)
        self._rebuilding = Rebuilding(self._variables)

    def run(self, request: Message) -> Message:
        if "settle" in request:
            return self._settle(request)
        self._notes.clear()
        self._follow_attachments(request)
        if "review" in request:
            self._rebuilding.review(request["review"])
            return {"status": "ok"}

        code = request["code"]
        self._n_steps += 1
        filename = f"{errors.STEP_PREFIX}{self._n_steps}>"
        linecache.cache[filename] = (len(code), None, code.split("\n"), filename)

        result: Message = {"status": "ok"}
        tree, usage, progress = ast.Module([], []), Usage([], {}), {}
        try:
            os.chdir(self._folder)
            self._charts.begin_step(is_unseen="past" in request)
            self._results.begin_step()
            self._originals.begin_step(request["tables"])
            self._tables.files_read.clear()
            with memory_limit(request["memory_mb"]):
                parsed = magics.parse(code, filename, self._notes.setdefault)
                cell = compile_cell(parsed, filename)
                tree, usage = parsed, self._variables.find_usage(cell)
                if "past" in request:
                    self._rebuilding.begin_step(usage.needed)
                watched = compile_cell(repeats.watch(tree), filename)
                self._execute(watched, is_quiet=code.rstrip().endswith(";"))
                self._charts.show()
            ran = tree.body
        except BaseException as error:
            status = "memory" if frames.is_out_of_memory(error) else "error"
            # Advice on the columns of a misread table would lead the model further into it.
            variables = None if self._originals.was_misread else self._namespace
            result = {"status": status, "error": errors.describe(error, filename, variables)}
            done, begun = split_at_error(tree, error, filename)
            ran, progress = done + begun, describe_progress(done, begun)
        self._originals.end_step()
        result["read"] = sorted(self._tables.files_read | self._originals.files_read)
        if result["status"] != "memory":
            result["factors"] = self._factors.follow(ran)
            result["repeated"] = self._repeats.end_step(tree, usage.needed | usage.stored)
            result["state"] = self._describe_state(usage, result["status"] == "ok") | progress
            if alterable := self._variables.list_alterable(ran, usage):
                result["state"]["alters"] = sorted(alterable)
        return {
            **result,
            **self._charts.end_step(),
            **self._results.end_step(),
            "notes": list(self._notes),
        }

    def preload(self, request: Message) -> Message:
        """Does ahead of a step what would make it slow, in a way that no step can tell."""
        try:
            with memory_limit(request["memory_mb"]):
                self._tables.preload(request["tables"], request["df"])
                if not self._has_drawn:
                    draw_first_figure()
                    self._has_drawn = True
        except Exception:
            return {"status": "crashed"}  # The snapshot takes over.
        return {"status": "ok"}

    def _follow_attachments(self, request: Message) -> None:
        outdated = self._variables.list_outdated(request)
        self._variables.forget(outdated)
        self._rebuilding.forget(outdated)
        if self._tables.update_sources(request["tables"], request["df"]):
            self._namespace.pop("df", None)

    def _describe_state(self, usage: Usage, succeeded: bool) -> Message:
        changes = self._variables.survey(usage.needed | usage.stored)
        # To set a variable to what it was is still to take over from the step that had set it.
        stored = usage.stored & {*self._variables.digests, "df"} if succeeded else set()
        unchanged = {name: self._variables.digests.get(name, "") for name in stored}
        return {"variables": unchanged | changes, "needs": sorted(usage.needed)}

    def _settle(self, request: Message) -> Message:
        """Ends a rebuild. The request has the code that waits for it, and that code's tables."""
        needed: set[str] = set()
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            tree = magics.parse(request["settle"], "<waiting>", lambda note: None)
            needed = self._variables.find_usage(compile_cell(tree, "<waiting>")).needed
        outdated = self._variables.list_outdated(request)
        if "df" in outdated & needed:
            needed.add(name_table(request["df"]))
        lost = self._rebuilding.settle(outdated, name_table(self._tables.latest))
        return {"status": "ok", "unrebuilt": sorted(lost), "needed": not lost.isdisjoint(needed)}

    def _note_cut(self, value: object) -> None:
        if cut := printing.describe_cut(value):
            self._notes.setdefault(cut)

    def _make_print(self) -> Callable[..., None]:
        @functools.wraps(print)
        def print_and_note(*values: object, **options: Any) -> None:
            print(*values, **options)
            for value in values:
                self._note_cut(value)

        return print_and_note

    def _execute(self, cell: list[types.CodeType], is_quiet: bool) -> None:
        try:
            values = [eval(code, self._namespace) for code in cell]
            if not is_quiet:
                self._display(values[-1])
        except SystemExit as error:
            if error.code not in (None, 0):
                raise

    def _display(self, *values: object) -> None:
        for value in values:
            if isinstance(value, plt.Figure):
                self._charts.capture(value)
            elif value is not None and not is_drawing(value):
                print(repr(value))
                self._results.add(value)
                self._note_cut(value)
