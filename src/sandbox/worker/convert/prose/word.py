"""A Word document, with the pages that Word found when it last saved it."""

import re
import zipfile

from .. import limits
from ..document import MARKS
from ..job import Job, Refusal
from ..package import LOCAL, Attributes, Package, localize, new_parser
from .cutting import find_sentence_end
from .flow import Cell, Flow
from .passages import Passages

# Furigana, tracked removals, a second copy of a drawing, tab stops, and earlier formatting.
UNREAD = ("rt", "del", "moveFrom", "Fallback", "tabs", "pPrChange", "rPrChange", "tcPrChange")
# What stands around the parts of an equation, whose digits would otherwise run together.
EQUATION_PARTS = {
    "num": ("(", ")"),
    "den": ("/(", ")"),
    "sup": ("^(", ")"),
    "sub": ("_(", ")"),
    "rad": ("√(", ")"),
}
# The signs of the Symbol font that change a number's meaning, by their last byte.
SYMBOLS = {"2D": "−", "3C": "<", "3E": ">", "6D": "μ", "A3": "≤", "B1": "±", "B3": "≥", "B4": "×"}
N_LEVELS = 9
OFF = ("0", "false", "off")


def read_level(outline_level: str) -> int:
    return int(outline_level) + 1 if int(outline_level) < N_LEVELS else 0


def read_heading_styles(package: Package, member: str) -> dict[str, int]:
    """IDs depend on Word's language, while the names of its own styles do not."""
    levels: dict[str, int] = {}
    style = ""
    for tag, attributes in package.elements(member):
        value = attributes.get("val", "")
        if tag == "style":
            style = attributes.get("styleId", "")
        elif tag == "name" and (match := re.fullmatch(r"heading (\d)", value.lower())):
            levels[style] = int(match[1])
        elif tag == "basedOn" and value in levels:
            levels.setdefault(style, levels[value])
        elif tag == "outlineLvl":
            levels[style] = read_level(value)
    return levels


def read_page_count(package: Package) -> int:
    path: list[str] = []
    count: list[str] = []
    for _, kind, member in package.relations(""):
        if kind in ("extended-properties", "extendedProperties") and member in package:
            parser = new_parser(
                lambda name, _: path.append(LOCAL[name]),
                lambda _: path.append(""),
                lambda text: count.append(text) if path[-1] == "Pages" else None,
            )
            package.parse(member, parser)
    return int(count[0]) if count and count[0].isdecimal() else 0


class Pagination:
    """Word notes where each page began, also after a break that the author put in."""

    def __init__(self) -> None:
        self.page = 1
        self.is_recorded = False
        self._is_after_break = False
        # For each open row, the page where it starts and the last that a cell has reached.
        self._rows: list[tuple[int, int]] = []

    def force(self) -> None:
        self.page += 1
        self._is_after_break = True

    def record(self) -> None:
        self.page += not self._is_after_break
        self.is_recorded, self._is_after_break = True, False

    def see_text(self) -> None:
        self._is_after_break = False

    def start_row(self) -> None:
        self._rows.append((self.page, self.page))

    def end_cell(self) -> None:
        """Each cell of a row may note the same break."""
        first, last = self._rows[-1]
        self._rows[-1], self.page = (first, max(last, self.page)), first

    def end_row(self) -> None:
        self.page = self._rows.pop()[1]


class Reader:
    def __init__(self, passages: Passages, heading_styles: dict[str, int]) -> None:
        self.pages = Pagination()
        self._passages = passages
        self._flow = Flow(passages)
        self._heading_styles = heading_styles
        self._footnote_pages: dict[str, int] = {}
        self._note_page: int | None = None
        self._pieces: list[str] = []
        self._length = self._total_length = 0
        # The page of the paragraph's text from each offset on.
        self._starts: list[tuple[int, int]] = []
        self._row_page = 0
        self._level = self._unread = 0
        self._is_wanted = self._is_hidden = self._is_raised = self._was_raised = False

    def start(self, name: str, attributes: Attributes) -> None:
        tag = LOCAL[name]
        if self._unread or tag in UNREAD:
            self._unread += 1
        elif tag == "t":
            self._is_wanted = True
        elif tag == "r":
            self._is_hidden = self._is_raised = False
        elif tag == "p":
            self._end_paragraph()  # Of the paragraph that a text box is in.
        elif tag == "lastRenderedPageBreak":
            self.pages.record()
        elif tag == "br" and localize(attributes).get("type") == "page":
            self.pages.force()
            self._append("\n")
        elif tag in MARKS:
            self._append(MARKS[tag])
        elif tag in EQUATION_PARTS:
            self._append(EQUATION_PARTS[tag][0])
        elif tag == "sym" and localize(attributes).get("font") == "Symbol":
            self._append(SYMBOLS.get(localize(attributes).get("char", "")[-2:].upper(), " "))
        elif not self._start_table_part(tag, localize(attributes)):
            self._read_property(tag, localize(attributes))

    def text(self, text: str) -> None:
        if not self._is_wanted or self._is_hidden:
            return
        self.pages.see_text()
        page = self.pages.page if self._note_page is None else self._note_page
        if not self._starts or self._starts[-1][1] != page:
            self._starts.append((self._length, page))
        self._row_page = self._row_page or page
        # Without a sign, a power would run into the number before it.
        starts_power = self._is_raised and not self._was_raised and not text[0].isalpha()
        self._append(f"^{text}" if starts_power else text)
        self._was_raised = self._is_raised

    def end(self, name: str) -> None:
        tag = LOCAL[name]
        self._is_wanted = False
        if self._unread:
            self._unread -= 1
        elif tag == "p":
            self._end_paragraph()
        elif tag in EQUATION_PARTS:
            self._append(EQUATION_PARTS[tag][1])
        elif tag == "tc":
            self.pages.end_cell()
        elif tag == "tr":
            self.pages.end_row()
            self._passages.turn_to(self._row_page or self._passages.page)
            self._flow.end_row()
        elif tag == "tbl":
            self._flow.end_table()

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
        self._total_length += len(text)
        if self._total_length > limits.TEXT_BYTES:
            raise Refusal("size", limits.TEXT_BYTES)

    def _start_table_part(self, tag: str, attributes: Attributes) -> bool:
        table = self._flow.table
        if tag == "tbl":
            self._flow.start_table()
        elif tag == "tr":
            self.pages.start_row()
            self._row_page = 0
        elif tag == "tc":
            self._flow.start_cell(Cell())
        elif tag == "gridBefore" and int(attributes["val"]) > 0:
            self._flow.start_cell(Cell(int(attributes["val"])))
        elif tag == "tblHeader" and table:
            table.is_header_row = attributes.get("val") not in OFF
        elif tag == "gridSpan" and table and table.cells:
            table.cells[-1].n_columns = max(int(attributes["val"]), 1)
        elif tag == "vMerge" and table and table.cells:
            table.cells[-1].is_covered = attributes.get("val") != "restart"
        else:
            return False
        return True

    def _read_property(self, tag: str, attributes: Attributes) -> None:
        value = attributes.get("val", "")
        if tag == "pStyle":
            self._level = self._heading_styles.get(value, 0)
        elif tag == "outlineLvl":
            self._level = read_level(value)
        elif tag in ("vanish", "strike", "dstrike"):
            self._is_hidden |= value not in OFF
        elif tag == "vertAlign":
            self._is_raised = value == "superscript"
        elif tag == "footnoteReference":
            self._footnote_pages[attributes["id"]] = self.pages.page
        elif tag in ("footnote", "endnote"):
            self._passages.end_section()
            pages = self._footnote_pages if tag == "footnote" else {}
            self._note_page = pages.get(attributes.get("id", ""), 0)

    def _end_paragraph(self) -> None:
        """A sentence belongs to the page where it starts."""
        text = "".join(self._pieces)
        cuts = [0, *(find_sentence_end(text, offset) for offset, _ in self._starts[1:]), len(text)]
        if self._flow.table:
            self._flow.paragraph(text)
        else:
            for index, (_, page) in enumerate(self._starts):
                if piece := text[cuts[index] : cuts[index + 1]].strip():
                    self._passages.turn_to(page)
                    self._flow.paragraph(piece, self._level)
        self._pieces, self._starts, self._length, self._level = [], [], 0, 0
        self._was_raised = False


def read(job: Job, passages: Passages) -> None:
    with zipfile.ZipFile(job.source) as archive:
        package = Package(job, archive)
        main = package.main_member()
        members = {kind: member for _, kind, member in package.relations(main)}
        reader = Reader(passages, read_heading_styles(package, members.get("styles", "")))
        for member in main, members.get("footnotes"), members.get("endnotes"):
            if member is not None:
                package.parse(member, new_parser(reader.start, reader.end, reader.text))

        # Other programs record no pages, and leave stale ones when they edit Word's files.
        if reader.pages.is_recorded and reader.pages.page == read_page_count(package):
            passages.n_pages = reader.pages.page
