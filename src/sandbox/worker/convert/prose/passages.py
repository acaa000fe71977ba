"""Gathers headings, paragraphs and rows into passages, and writes them for the app."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from .. import limits
from ..job import Job, Part, Refusal
from .cutting import MAX_SIZE, TARGET_SIZE, cut, measure

MAX_HEADING_CHARS = 200
RECORD_END = "\x1e"
FIELD_END = "\x1f"
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
# A line over a table, without which its figures could be misread: its title or their unit.
CAPTION = re.compile(
    r"\s*(?:別?表\s?[\d第(（]|Table \d)|.*?(?:単位\s?[:：は\s]|[(（]\w{0,3}[千万億][円人件][)）]"
    r"|\bunits?:|\bin (?:thousands|millions|billions)\b)",
    re.IGNORECASE,
)
MAX_CAPTION_CHARS = 160
MAX_CAPTION_LINES = 2
REFUSALS = {"password": "document-password", "damaged": "document-damaged", "size": "document-size"}


@dataclass
class Passage:
    page: int
    heading: str
    text: str


def is_caption(line: str) -> bool:
    return len(" ".join(line.split())) <= MAX_CAPTION_CHARS and bool(CAPTION.match(line))


class Passages:
    """A passage stays within one page and one section."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.done: list[Passage] = []
        # With none, the pages of the passages are left out.
        self.n_pages = 0
        self.page = 0
        self._headings: list[tuple[int, str]] = []
        self._is_heading_told = True
        # The captions among the latest lines, and those of the table that is under way.
        self._captions: list[str] = []
        self._table_captions: list[str] = []
        self._text = ""
        self._size = 0
        self._n_chars = 0

    def turn_to(self, page: int) -> None:
        if page > limits.PAGES:
            raise Refusal("document-pages", limits.PAGES)
        if page != self.page:
            self.flush()
            self.page = page

    def heading(self, level: int, text: str) -> None:
        text = " ".join(text.split())
        if not text or len(text) > MAX_HEADING_CHARS:
            self.paragraph(text)
            return
        self.end_section(level)
        self._headings.append((level, text))
        if len(self._name_section()) > MAX_HEADING_CHARS:
            self._tell_heading(self._headings[:-1])
        self._is_heading_told = False

    def end_section(self, level: int = 0) -> None:
        self.flush()
        self._captions = []
        if self._headings and self._headings[-1][0] >= level:
            self._tell_heading(self._headings)
        self._headings = [heading for heading in self._headings if heading[0] < level]

    def paragraph(self, text: str) -> None:
        text = text.strip("\n").rstrip()
        if (size := measure(text)) <= TARGET_SIZE:
            # What leads up to it, such as a title or a term, stays with it.
            self._add(f"{text}\n", size, self._size < TARGET_SIZE // 4)
        else:
            for piece in cut(f"{text}\n"):
                self._add(piece, measure(piece))
        if text:
            lines = [*self._captions, *text.split("\n")][-MAX_CAPTION_LINES:]
            self._captions = [" ".join(line.split()) if is_caption(line) else "" for line in lines]

    def row(self, text: str, header: str = "") -> None:
        """`header` is the table's top, said again with its captions if the row starts a passage."""
        size = measure(text)
        if not header:
            self._table_captions, self._captions = [*filter(None, self._captions)], []
        header = "\n".join(filter(None, [*self._table_captions, header]))
        if self._size + size > TARGET_SIZE and self._size >= TARGET_SIZE // 4:
            self.flush()
        if header and not self._text and measure(header) <= TARGET_SIZE:
            self._text, self._size = f"{header}\n", min(measure(header), TARGET_SIZE // 5)
        if size > MAX_SIZE:
            self.paragraph(text)
        else:
            self._add(f"{text}\n", size, True)

    def flush(self) -> None:
        if self._text.strip():
            self._keep(self._name_section(), self._text.strip("\n").rstrip())
        self._text, self._size = "", 0

    def _add(self, text: str, size: int, stays: bool = False) -> None:
        if self._size + size > TARGET_SIZE and not stays:
            self.flush()
        if size:
            self._text += text
            self._size += size + 1

    def _name_section(self) -> str:
        return " > ".join(text for _, text in self._headings)

    def _tell_heading(self, headings: list[tuple[int, str]]) -> None:
        """A heading with nothing under it would otherwise be lost."""
        if headings and not self._is_heading_told:
            self._keep("", "\n".join(text for _, text in headings))

    def _keep(self, heading: str, text: str) -> None:
        while len(heading) > MAX_HEADING_CHARS:
            heading = heading.partition(" > ")[2]
        self.done.append(Passage(self.page, heading, text))
        self._is_heading_told = True
        self._n_chars += len(text)
        if self._n_chars > limits.TEXT_BYTES:
            raise Refusal("size", limits.TEXT_BYTES)
        if len(self.done) > limits.PASSAGES:
            raise Refusal("document-passages", limits.PASSAGES)


def extract(job: Job, read: Callable[[Job, Passages], None]) -> list[Part]:
    """Writes the number of pages, then a record of page, heading and text for each passage."""
    passages = Passages(job.new_part())
    try:
        read(job, passages)
        passages.end_section()
    except Refusal as refusal:
        raise Refusal(REFUSALS.get(refusal.code, refusal.code), refusal.number) from refusal
    except (OSError, MemoryError):
        raise
    except Exception as error:  # As in dispatch.py, but the advice differs.
        raise Refusal("document-damaged") from error
    if not passages.done:
        raise Refusal("document-blank")

    with (job.folder / passages.part.file).open("w", encoding="utf-8") as file:
        file.write(f"{passages.n_pages}{RECORD_END}")
        for passage in passages.done:
            fields = str(passage.page if passages.n_pages else 0), passage.heading, passage.text
            file.write(FIELD_END.join(CONTROLS.sub(" ", field) for field in fields) + RECORD_END)
    return [passages.part]
