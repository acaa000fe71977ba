"""The attachments' clean tables, by name."""

import builtins
import contextlib
import io
import os
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, NamedTuple

from . import frames, large
from .channel import Message


class Preloaded(NamedTuple):
    source: Message
    table: Any
    # What loading it printed, which the step that first uses it is to show.
    remarks: str


class Tables(MutableMapping[str, Any]):
    """`tables` in the model's code. Each one is read when it is first asked for."""

    def __init__(self, folder: str, tell: Callable[[str], None]) -> None:
        self.latest = ""
        # The attachments whose tables this step has asked for.
        self.files_read: set[str] = set()
        self.loaded: dict[str, Any] = {}
        self.on_load: Callable[[str, Any], None] = lambda name, table: None
        self._folder = folder
        self._tell = tell
        self._sources: dict[str, Message] = {}
        self._aliases: dict[str, str] = {}
        self._preloaded: Preloaded | None = None

    def compare_sources(self, sources: list[Message], latest: str) -> tuple[set[str], bool]:
        """The tables that these attachments add, remove or replace, and whether `df` is one."""
        before, after = self._sources, {source["name"]: source for source in sources}
        names = {
            name for name in before.keys() | after.keys() if before.get(name) != after.get(name)
        }
        return names, before.get(self.latest) != after.get(latest)

    def update_sources(self, sources: list[Message], latest: str) -> bool:
        """Follows the attachments in force, and says whether `df` now means another table."""
        names, changed = self.compare_sources(sources, latest)
        self._sources = {source["name"]: source for source in sources}
        for name in sorted(names & self.loaded.keys()):
            del self.loaded[name]
            if name in self._sources:
                self._tell(f"tables[{name!r}] was read afresh. Changes made to it are gone.")
        self._aliases = {
            alias: source["name"]
            for source in sources
            for alias in [source.get("alias"), *source.get("former_names", [])]
            if alias and alias not in self._sources
        }
        if self._preloaded and self._preloaded.source not in sources:
            self._preloaded = None
        self.latest = latest
        return changed

    def preload(self, sources: list[Message], name: str) -> None:
        """Reads one table ahead of its first use, unless it is loaded or too large."""
        source = next((source for source in sources if source["name"] == name), None)
        if source is None or (name in self.loaded and self._sources.get(name) == source):
            return
        if self._preloaded and self._preloaded.source == source:
            return
        self._preloaded = None
        if not source.get("large") and large.fits(source["columns"]):
            with contextlib.redirect_stdout(io.StringIO()) as remarks:
                self._preloaded = Preloaded(source, self._read(source), remarks.getvalue())

    def _read(self, source: Message) -> Any:
        return frames.load(os.path.join(self._folder, source["path"]), source["columns"])

    def is_attached(self, name: str) -> bool:
        return name in self._sources

    def list_loaded(self) -> list[Any]:
        return [table for name, table in self.loaded.items() if self.is_attached(name)]

    def _load(self, source: Message) -> Any:
        if (ready := self._preloaded) and ready.source == source:
            self._preloaded = None
            print(ready.remarks, end="")
            return ready.table
        if not source.get("large"):
            with contextlib.suppress(MemoryError):
                if large.fits(source["columns"]):
                    return self._read(source)
            self._tell(large.explain(source))
        return large.LargeTable(self._folder, source)

    def __getitem__(self, name: str) -> Any:
        name = self._aliases.get(name, name)
        if name not in self.loaded:
            if name not in self._sources:
                raise KeyError(f"no table is named {name!r}; there are {list(self)}")
            self.loaded[name] = self._load(self._sources[name])
            self.on_load(name, self.loaded[name])
        if "file" in self._sources.get(name, {}):
            self.files_read.add(self._sources[name]["file"])
        return self.loaded[name]

    def __setitem__(self, name: str, table: Any) -> None:
        self.loaded[self._aliases.get(name, name)] = table

    def __delitem__(self, name: str) -> None:
        del self.loaded[self._aliases.get(name, name)]

    def __contains__(self, name: object) -> bool:
        return name in self._sources or name in self._aliases or name in self.loaded

    def __iter__(self) -> Iterator[str]:
        return iter({**self._sources, **self.loaded})

    def __len__(self) -> int:
        return len(self._sources.keys() | self.loaded.keys())

    def __repr__(self) -> str:
        return f"<tables {list(self)}>"


class Builtins(dict[str, Any]):
    """The last place where Python looks for a name, and so where `df` can load on first use."""

    def __init__(self, namespace: dict[str, Any], tables: Tables) -> None:
        super().__init__(vars(builtins))
        self._namespace = namespace
        self._tables = tables

    def __missing__(self, name: str) -> Any:
        if name != "df" or not self._tables.latest:
            raise KeyError(name)
        return self._namespace.setdefault("df", self._tables[self._tables.latest])
