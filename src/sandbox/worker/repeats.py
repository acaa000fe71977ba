"""Notices a column that a later step changes in the same way again, as when a script is redone."""

import ast
import contextlib
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .tables import Tables

HOOK = "__watch__"
MAX_ROWS = 2000
MAX_COLUMNS = 100
MAX_CHANGES = 20
# Code may round after each change, so two changes can differ by this share and be the same one.
TOLERANCE = 0.1

Sample = dict[Hashable, pd.Series]


def list_words(node: ast.AST) -> set[str]:
    """The names, attributes and strings in it, any of which may stand for a table or a column."""
    words = (getattr(n, field, None) for n in ast.walk(node) for field in ("id", "attr", "value"))
    return {word for word in words if isinstance(word, str)}


def find_frame(node: ast.expr) -> ast.expr | None:
    """The `df` or `tables["a"]` that an expression starts from."""
    match node:
        case ast.Name() | ast.Subscript(ast.Name("tables"), ast.Constant() | ast.Name()):
            return node
        case ast.Subscript() | ast.Attribute():
            return find_frame(node.value)
    return None


def list_self_updates(statement: ast.stmt) -> Iterator[ast.expr]:
    """The targets that it works out from their own former values."""
    for node in ast.walk(statement):
        match node:
            case ast.AugAssign():
                yield node.target
            case ast.Assign([target], value) if frame := find_frame(target):
                read = list_words(value)
                columns = list_words(target) - list_words(frame)
                if list_words(frame) <= read and (columns & read or target is frame):
                    yield target


def watch(tree: ast.Module) -> ast.Module:
    """The same code, with the hook around each statement that may update a table from itself."""

    def wrap(statement: ast.stmt) -> ast.stmt:
        frames = {ast.unparse(f) for f in map(find_frame, list_self_updates(statement)) if f}
        if not frames:
            return statement
        hook = ast.Call(ast.Name(HOOK, ast.Load()), [*map(ast.Constant, sorted(frames))], [])
        wrapper = ast.With([ast.withitem(hook)], [statement])
        return ast.fix_missing_locations(ast.copy_location(wrapper, statement))

    try:
        return ast.Module([*map(wrap, tree.body)], [])
    except RecursionError:
        return tree


def take_sample(frame: object) -> Sample:
    if not isinstance(frame, pd.DataFrame):
        return {}
    numeric = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]
    rows = frame.iloc[:: len(frame) // MAX_ROWS + 1].iloc[:, numeric[:MAX_COLUMNS]]
    return dict(rows[~rows.index.duplicated()].astype(float).items())


def is_near(found: pd.Series, expected: pd.Series, change: pd.Series, share: float) -> bool:
    """On the rows that all three have, and relative to the size of the change."""
    error = (found - expected).abs()
    rows = np.isfinite(error) & np.isfinite(change)
    return bool(error[rows].sum() < share * change[rows].abs().sum())


@dataclass(frozen=True)
class Change:
    """Of one column, on the rows that it changed."""

    step: int
    before: pd.Series
    after: pd.Series
    # What later changes have made of it.
    now: pd.Series
    is_repeated: bool = False

    def _matches(self, column: pd.Series, values: pd.Series) -> bool:
        found = column.reindex(values.index)
        return is_near(found, values, self.after - self.before, TOLERANCE / 2)

    def is_in(self, column: pd.Series) -> bool:
        return self._matches(column, self.now)

    def follow(self, column: pd.Series, step: int) -> "Change | None":
        """What it is once its column has become `column`; None if that undid it."""
        now = column.reindex(self.now.index)
        again = (self.now * self.after / self.before, self.now + self.after - self.before)
        if step > self.step and any(is_near(now, v, now - self.now, TOLERANCE) for v in again):
            return replace(self, now=now, is_repeated=True)
        if self._matches(column, self.before):
            return None
        is_mended = self._matches(column, self.after)
        return replace(self, now=now, is_repeated=self.is_repeated and not is_mended)


class Repeats:
    def __init__(
        self, namespace: dict[str, Any], tables: Tables, tell: Callable[[str], None]
    ) -> None:
        self._namespace = namespace
        self._tables = tables
        self._tell = tell
        self._step = 0
        self._changes: dict[Hashable, deque[Change]] = defaultdict(lambda: deque([], MAX_CHANGES))
        self._just_repeated: list[Hashable] = []

    def _sample(self, expression: str) -> Sample:
        # The statement is to raise its own errors, and to run even where a sample cannot be had.
        with contextlib.suppress(Exception):
            return take_sample(eval(expression, self._namespace))
        return {}

    @contextlib.contextmanager
    def observe(self, *frames: str) -> Iterator[None]:
        samples = {frame: sample for frame in frames if (sample := self._sample(frame))}
        try:
            yield
        except MemoryError:
            # The step will be undone, and with no memory left even a loop can crash Python.
            raise
        except BaseException:
            self._compare(samples)
            raise
        self._compare(samples)

    def _compare(self, samples: dict[str, Sample]) -> None:
        for frame, before in samples.items():
            with contextlib.suppress(Exception):
                for label, column in self._sample(frame).items():
                    if label in before and not column.equals(before[label]):
                        self._record(label, before[label], column)

    def _record(self, label: Hashable, before: pd.Series, after: pd.Series) -> None:
        difference = after.reindex(before.index) - before
        rows = before.index[np.isfinite(difference) & (difference != 0)]
        if rows.empty:
            return
        # The earlier entries stay, since another copy of the table may still be as they say.
        changes = self._changes[label]
        followed = [old.follow(after, self._step) for old in changes if old.is_in(before)]
        changes.extend(filter(None, followed))
        changes.append(Change(self._step, before.loc[rows], after.loc[rows], after.loc[rows]))
        self._just_repeated += [label] if any(c and c.is_repeated for c in followed) else []

    def _list_repeated(self, frame: object) -> list[Hashable]:
        return [
            label
            for label, column in take_sample(frame).items()
            if any(c.is_repeated and c.is_in(column) for c in self._changes.get(label, ()))
        ]

    def end_step(self, tree: ast.Module, names: set[str]) -> list[str]:
        """Gives the columns that had a change twice and that the step used. Tells the model."""
        self._step += 1
        just_repeated, self._just_repeated = self._just_repeated, []
        if not any(change.is_repeated for changes in self._changes.values() for change in changes):
            return []

        with contextlib.suppress(Exception):
            words = list_words(tree)
            frames = [self._namespace.get(name) for name in sorted(names)]
            frames += self._tables.list_loaded() if "tables" in words else []
            held = dict.fromkeys(label for frame in frames for label in self._list_repeated(frame))
            if labels := [label for label in held if label in words or label in just_repeated]:
                self._advise(labels[0])
                return [*map(str, labels)]
        return []

    def _advise(self, label: Hashable) -> None:
        changed = [
            name
            for name, table in self._tables.loaded.items()
            if self._tables.is_attached(name) and label in self._list_repeated(table)
        ]
        # A table may have had the change once, and a copy of it the second time.
        name = next(iter(changed), self._tables.latest)
        start = f", starting with: tables.pop({name!r}); df = tables[{name!r}]" if name else "."
        # A small model heeds only a line to copy, at the very end.
        self._tell(
            f"Changes last from step to step, so the column {label!r} has had the same one twice."
            " Unless the user asked for that, these results are wrong. Run the whole calculation"
            f" again{start}"
        )
