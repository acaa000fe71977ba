"""What a web page shows."""

import re
from html.parser import HTMLParser

from ..job import Job, Part
from ..markup import read_chunks, read_span
from .flow import BREAK_IN_WORD, Cell, Flow
from .passages import Passages, extract

# Besides what is not shown: furigana, and what is struck out.
UNREAD = re.compile("script|style|template|noscript|svg|select|iframe|rt|rp|del|s|strike")
BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|dd|details|div|dl|dt|fieldset|figcaption|figure"
    "|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary|table|td|th|title"
    "|tr|ul"
)
# These have no end tag, or need none, so nothing can be skipped up to one.
OPEN_ENDED = re.compile(
    "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
    "|p|li|dd|dt|td|th|tr|thead|tbody|tfoot|option|html|body"
)
HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
LINE_BREAK = "\u2028"


class Page(HTMLParser):
    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self._flow = flow
        self._pieces: list[str] = []
        self._level = 0
        self._is_preformatted = False
        self._unread = ""
        self._unread_depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        is_hidden = "hidden" in attributes or HIDDEN_STYLE.search(attributes.get("style") or "")
        if self._unread:
            self._unread_depth += tag == self._unread and tag not in ("rt", "rp")
        elif UNREAD.fullmatch(tag) or (is_hidden and not OPEN_ENDED.fullmatch(tag)):
            self._unread, self._unread_depth = tag, 1
        elif BLOCKS.fullmatch(tag):
            self.end_paragraph()
            self._start_block(tag, attributes)
        elif tag in ("br", "sup"):
            # Without a sign, a power or a note's mark would run into the number before it.
            self._pieces.append(LINE_BREAK if tag == "br" else "^")

    def handle_endtag(self, tag: str) -> None:
        if self._unread:
            is_ruby_over = self._unread in ("rt", "rp") and tag in ("rt", "rp", "ruby")
            self._unread_depth -= tag == self._unread or is_ruby_over
            self._unread = self._unread if self._unread_depth else ""
        elif BLOCKS.fullmatch(tag):
            self.end_paragraph()
            self._level = 0
            self._is_preformatted &= tag != "pre"
            if tag == "tr":
                self._flow.end_row()
            elif tag == "table":
                self._flow.end_table()

    def handle_data(self, data: str) -> None:
        if not self._unread:
            self._pieces.append(data)

    def end_paragraph(self) -> None:
        text, self._pieces = "".join(self._pieces), []
        if not self._is_preformatted:
            text = re.sub("[ \t\n\xa0]+", " ", BREAK_IN_WORD.sub("", text))
            text = LINE_BREAK.join(line.strip() for line in text.split(LINE_BREAK))
        if text.strip():
            self._flow.paragraph(text.replace(LINE_BREAK, "\n"), self._level)

    def _start_block(self, tag: str, attributes: dict[str, str | None]) -> None:
        if tag == "table":
            self._flow.start_table()
        elif tag == "tr":
            self._flow.end_row()
        elif tag in ("td", "th") and (table := self._flow.table):
            table.is_header_row = tag == "th" and (table.is_header_row or not table.cells)
            spans = read_span(attributes.get("colspan")), read_span(attributes.get("rowspan"))
            self._flow.start_cell(Cell(*spans))
        elif tag == "pre":
            self._is_preformatted = True
        elif tag[1:].isdigit():
            self._level = int(tag[1:])


def read(job: Job, passages: Passages) -> None:
    flow = Flow(passages)
    page = Page(flow)
    for chunk in read_chunks(job, "utf-8"):
        page.feed(chunk)
    page.close()
    page.end_paragraph()
    flow.end_table()


def convert(job: Job) -> list[Part]:
    return extract(job, read)
