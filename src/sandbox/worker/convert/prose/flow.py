"""The paragraphs and tables of a marked-up document, as its parser comes upon them."""

import re
from dataclasses import dataclass, field

from .cutting import MAX_SIZE, measure
from .passages import Passages

MAX_SPAN = 64
MAX_HEADER_ROWS = 3
MAX_REPEATED_CHARS = 200
# Scripts that are written without spaces, and their punctuation, but not their digits.
UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff9f"
BREAK_IN_WORD = re.compile(f"(?<=[{UNSPACED}])[ \t]*+\n[ \t\n]*+(?=[{UNSPACED}])")


@dataclass
class Cell:
    n_columns: int = 1
    n_rows: int = 1
    # Word marks the cells that a merged one covers, where HTML leaves them out.
    is_covered: bool = False
    paragraphs: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.paragraphs).split()).replace("|", "\\|")


@dataclass
class Table:
    cells: list[Cell] = field(default_factory=list)
    is_header_row: bool = False
    # A cell of the header covers several columns, which the next row names.
    awaits_subheader: bool = False
    header: list[str] = field(default_factory=list)
    n_rows: int = 0
    # For each column, its latest text and the number of the last row that this covers.
    above: dict[int, tuple[str, int]] = field(default_factory=dict)
    # It only arranges other things on the page.
    is_layout: bool = False

    def lay_out_row(self) -> list[str]:
        """Repeats a merged cell in each of its rows, so that every row has its labels."""
        texts: list[str] = []
        for cell in self.cells:
            self._fill_covered(texts)
            text = self.above.get(len(texts), ("", 0))[0] if cell.is_covered else cell.text
            for index in range(min(cell.n_columns, MAX_SPAN)):
                repeated = text if len(text) <= MAX_REPEATED_CHARS else ""
                self.above[len(texts)] = repeated, self.n_rows + cell.n_rows - 1
                texts.append(repeated if index else text)
        self._fill_covered(texts)
        return texts

    def _fill_covered(self, texts: list[str]) -> None:
        while self.above.get(len(texts), ("", -1))[1] >= self.n_rows:
            texts.append(self.above[len(texts)][0])


class Flow:
    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        self._tables: list[Table] = []

    @property
    def table(self) -> Table | None:
        return self._tables[-1] if self._tables and not self._tables[-1].is_layout else None

    def paragraph(self, text: str, level: int = 0) -> None:
        """With a `level`, it is a heading."""
        if self.table and self.table.cells:
            self.table.cells[-1].paragraphs.append(text)
        elif level:
            self.passages.heading(level, text)
        else:
            self.passages.paragraph(text)

    def start_table(self) -> None:
        if self.table:
            self._spill(self.table)
            self.table.is_layout = True
        self._tables.append(Table())

    def end_table(self) -> None:
        self.end_row()
        del self._tables[-1:]

    def start_cell(self, cell: Cell) -> None:
        if self.table:
            self.table.cells.append(cell)

    def end_row(self) -> None:
        if not (table := self.table) or not table.cells:
            return
        texts = table.lay_out_row()
        row = f"| {' | '.join(texts)} |"
        if measure(row) > MAX_SIZE:
            self._spill(table)
        elif any(texts):
            self.passages.row(row, "\n".join(table.header))
            is_header = not table.header or table.is_header_row or table.awaits_subheader
            table.awaits_subheader = False
            if is_header and len(table.header) < MAX_HEADER_ROWS:
                table.header.append(row)
                table.awaits_subheader = any(
                    cell.n_columns > 1 and cell.text for cell in table.cells
                )
        table.cells, table.is_header_row = [], False
        table.n_rows += 1

    def _spill(self, table: Table) -> None:
        for cell in table.cells:
            for text in cell.paragraphs:
                self.passages.paragraph(text)
        table.cells = []
