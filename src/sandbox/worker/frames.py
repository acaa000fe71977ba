"""A clean CSV as typed DataFrames, whole or in chunks.

NumPy's dtypes are used wherever they are exact, since not every library takes pandas' own.
"""

import contextlib
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pandas as pd

from .channel import Message

# From here on a float cannot hold every integer.
EXACT_FLOAT_LIMIT = 2**53
# Integers are left to pandas, which gives int64, or float64 where some are missing.
READ_AS = {"number": "float64", "boolean": "boolean", "date": str, "datetime": str, "text": str}
DATES = ("date", "datetime")
PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
ISO_8601 = {"format": "ISO8601"} if PANDAS >= (2, 0) else {}
# Older parsers are off in the last digit unless they are asked.
EXACT_FLOATS = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}


def is_out_of_memory(error: BaseException) -> bool:
    """pandas' tokenizer reports a lack of memory as a fault in the file."""
    if isinstance(error, pd.errors.ParserError):
        return "out of memory" in str(error)
    return isinstance(error, MemoryError)


@contextlib.contextmanager
def plain_memory_errors() -> Iterator[None]:
    try:
        yield
    except pd.errors.ParserError as error:
        if is_out_of_memory(error):
            raise MemoryError from None
        raise


def read_csv(path: str, columns: list[Message], **options: Any) -> Any:
    return pd.read_csv(
        path,
        header=0,
        names=[column["name"] for column in columns],
        index_col=False,
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        **EXACT_FLOATS,
        **options,
    )


def is_long(column: Message) -> bool:
    ends = (column.get("min", 0), column.get("max", 0))
    return bool(column["type"] == "integer" and max(map(abs, ends)) >= EXACT_FLOAT_LIMIT)


def is_exact(values: pd.Series) -> bool:
    if values.dtype == "float64":
        return not (values.abs() >= EXACT_FLOAT_LIMIT).any()
    return bool(values.dtype == "int64" or values.empty)


def to_long_integers(texts: pd.Series, has_gaps: bool) -> pd.Series:
    values = [int(Decimal(text)) if isinstance(text, str) else None for text in texts]
    if all(value is None or -(2**63) <= value < 2**63 for value in values):
        return pd.Series(values, texts.index, dtype="Int64" if has_gaps else "int64")
    return pd.Series(values, texts.index, dtype=object)


def parse_dates(texts: pd.Series) -> pd.Series | None:
    # Times with different offsets can share a column only in one zone.
    for utc in (False, True):
        with contextlib.suppress(ValueError):
            dates = pd.to_datetime(texts, utc=utc or None, **ISO_8601)
            if dates.dtype != object:
                # pandas 3 picks the unit by the values, so a chunk without any would differ.
                return dates.dt.as_unit("us") if PANDAS >= (3, 0) else dates
    return None


def to_dates(texts: pd.Series, column: Message) -> pd.Series:
    ends = pd.Series([column.get("min"), column.get("max")], dtype=object)
    if parse_dates(ends) is not None and (dates := parse_dates(texts)) is not None:
        return dates
    is_first_chunk = texts.empty or texts.index[0] == 0
    if is_first_chunk:
        print(f"Note: column {column['name']!r} stays ISO text, as pandas cannot hold its dates.")
    return texts


def convert(values: pd.Series, column: Message) -> pd.Series:
    """Goes by the whole column's profile too, so that a part of it gets the dtype of the whole."""
    kind = column["type"]
    if kind in DATES:
        return to_dates(values, column)
    if kind not in ("integer", "boolean"):
        return values

    has_gaps = bool(column.get("missing")) or values.hasnans
    if kind == "boolean":
        return values if has_gaps else values.astype(bool)
    if not is_exact(values) or is_long(column):
        return to_long_integers(values, has_gaps)
    return values.astype("float64" if has_gaps else "int64")


def choose_dtypes(columns: list[Message]) -> dict[str, Any]:
    dtypes = {c["name"]: str if is_long(c) else READ_AS.get(c["type"]) for c in columns}
    return {name: dtype for name, dtype in dtypes.items() if dtype}


def to_typed(frame: pd.DataFrame, columns: list[Message]) -> pd.DataFrame:
    typed = {column["name"]: convert(frame[column["name"]], column) for column in columns}
    return pd.DataFrame(typed)


def load(
    path: str, columns: list[Message], wanted: list[Message] | None = None, rows: int | None = None
) -> pd.DataFrame:
    wanted = columns if wanted is None else wanted
    names = [column["name"] for column in wanted]
    dtypes = choose_dtypes(wanted)
    with plain_memory_errors():
        frame = read_csv(path, columns, usecols=names, dtype=dtypes, nrows=rows)
        # A query's result has no profile to tell of its long integers beforehand.
        if long := [name for name in names if name not in dtypes and not is_exact(frame[name])]:
            frame[long] = read_csv(path, columns, usecols=long, dtype=str, nrows=rows)[long]
    return to_typed(frame, wanted)


def load_chunks(
    path: str, columns: list[Message], wanted: list[Message], rows: int
) -> Iterator[pd.DataFrame]:
    names = [column["name"] for column in wanted]
    with (
        plain_memory_errors(),
        read_csv(
            path, columns, usecols=names, dtype=choose_dtypes(wanted), chunksize=rows
        ) as parts,
    ):
        for part in parts:
            yield to_typed(part, wanted)
