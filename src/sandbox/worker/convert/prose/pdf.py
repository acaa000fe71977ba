"""A PDF's pages, with the lines of its paragraphs joined again and its tables as laid out."""

import re
import subprocess
import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from .. import limits
from ..job import Job, Refusal, runs
from .cutting import TARGET_SIZE, find_sentence_end, measure
from .flow import UNSPACED
from .passages import Passages, is_caption
from .text import MARKER, ROW, TITLE_AND_UNIT

PAGES_AT_ONCE = 200
READING_SHARE = 0.8
# In columns, of which a Japanese character takes two.
LEAST_WRAPPED_WIDTH = 36
LEAST_COLUMN_WIDTH = 28
MAX_HEADING_WIDTH = 70
FULL_LINE_SHARE = 0.75
LEAST_COLUMN_LINES = 6

WIDE = re.compile(f"[{UNSPACED}]")
GAP = re.compile(r" {3,}")
ENDED = re.compile(r"[.!?:。．！？：][\"'”’)」』）]*$")
ITEM = re.compile(MARKER)
LEADER = re.compile(r"(?: ?[.…・]){5,}+")
BESIDE_WIDE = re.compile(f"(?<=[{UNSPACED}])\n|\n(?=[{UNSPACED}])")
# Japanese may wrap anywhere. Wide digits before a space would start a numbered paragraph.
BROKEN_NUMBER = re.compile(
    r"[０-９]\n(?![０-９]+[\s．])[０-９]|\d,(?:\d\n\d\d|\d\d\n\d)(?!\d)|\d\n,\d{3}"
    rf"|[{UNSPACED}]\d{{1,3}}(?:,\d{{3}})*,\n\d{{3}}(?!\d)"
)
HEADING = re.compile(
    r"(?:第\s?[\d一二三四五六七八九十百]+\s?[編章節]\s"
    r"|(?:Chapter|Section|Article|Part) \d+[.:]? [A-Z]"
    r"|\d{1,2}(?:\.\d{1,2})*\.? [A-Z][a-z])[^.。,、\d]*"
)


@dataclass
class Block:
    kind: Literal["heading", "paragraph", "row", "margin"]
    text: str
    # Its last line ran to the edge in the middle of a sentence.
    goes_on: bool = False


def run(*command: str) -> str:
    try:
        result = subprocess.run(command, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise Refusal("missing") from error
    if result.returncode != 0:
        raise Refusal("password" if b"password" in result.stderr else "damaged")
    return result.stdout.decode("utf-8", "replace")


def read_range(job: Job, first: int, last: int, *options: str) -> list[str]:
    bounds = "-f", str(first), "-l", str(last)
    text = run("pdftotext", *options, *bounds, "-enc", "UTF-8", str(job.source), "-")
    pages = text.removesuffix("\f").split("\f")
    if len(pages) == last - first + 1:
        return pages
    if first == last:
        return [" ".join(pages)]
    # A page is broken, or has a form feed in its text. The others must keep their numbers.
    return [read_range(job, number, number, *options)[0] for number in range(first, last + 1)]


def get_width(text: str) -> int:
    return len(text) + len(WIDE.findall(text))


def is_in_columns(page: str) -> bool:
    """Prose side by side makes no sense line by line."""
    lines = [GAP.split(line.strip()) for line in page.split("\n") if line.strip()]
    n_paired = sum(
        len(cells) > 1 and all(get_width(cell) >= LEAST_COLUMN_WIDTH for cell in cells)
        for cells in lines
    )
    return n_paired >= max(LEAST_COLUMN_LINES, len(lines) / 3)


def is_written_downwards(page: str) -> bool:
    """Then most characters stand alone in their lines."""
    n_lone = sum(len(word) == 1 and bool(WIDE.match(word)) for word in page.split())
    return n_lone > LEAST_WRAPPED_WIDTH and n_lone > len(WIDE.findall(page)) / 2


def read_batch(job: Job, first: int, last: int) -> list[str]:
    pages = read_range(job, first, last, "-layout")
    in_order: list[str] = []
    as_written: list[str] = []
    for index, page in enumerate(pages):
        if is_written_downwards(page):
            as_written = as_written or read_range(job, first, last, "-raw")
            pages[index] = BESIDE_WIDE.sub("", as_written[index])
        elif is_in_columns(page):
            in_order = in_order or read_range(job, first, last)
            pages[index] = in_order[index]
    return pages


def read_pages(job: Job) -> list[str]:
    # A title could hold such a line too, but comes earlier.
    n_pages = int(re.findall(r"^Pages: +(\d+)$", run("pdfinfo", str(job.source)), re.MULTILINE)[-1])
    if n_pages > limits.PAGES:
        raise Refusal("document-pages", limits.PAGES)

    pages: list[str] = []
    for first in range(1, n_pages + 1, PAGES_AT_ONCE):
        last = min(first + PAGES_AT_ONCE - 1, n_pages)
        pages += read_batch(job, first, last)
        if sum(map(len, pages)) > limits.TEXT_BYTES:
            raise Refusal("size", limits.TEXT_BYTES)
        job.progress(READING_SHARE * last / n_pages)
    return pages


def blur(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.split()))


class Typesetting:
    """What the pages show of how the whole was set."""

    def __init__(self, pages: list[str]) -> None:
        edges: Counter[str] = Counter()
        self._compounds: set[str] = set()
        for page in pages:
            lines = page.strip().split("\n")
            edges.update({blur(lines[0]), blur(lines[-1])})
            self._compounds.update(re.findall(r"\b[a-z]++-[a-z]++", page.lower()))
        self._margins = {line for line, count in edges.items() if count > max(len(pages) / 2, 1)}

    def join(self, text: str, line: str) -> str:
        if (broken := re.search(r"([A-Za-z]+)-$", text[-40:])) and (
            rest := re.match("[a-z]+", line)
        ):
            is_compound = f"{broken[1].lower()}-{rest[0]}" in self._compounds
            return (text if is_compound else text[:-1]) + line
        if BROKEN_NUMBER.search(f"{text[-20:]}\n{line[:20]}"):
            return text + line
        if text[-1].isdigit() and line[0].isdigit():
            return f"{text}\n{line}"
        return text + ("" if WIDE.match(text[-1]) or WIDE.match(line) else " ") + line

    def find_blocks(self, page: str) -> list[Block]:
        lines = [line.rstrip() for line in textwrap.dedent(page).strip("\n").split("\n")]
        widths = [0 if ROW.match(line) else get_width(line.strip()) for line in lines]
        full_width = max(LEAST_WRAPPED_WIDTH, max(widths) * FULL_LINE_SHARE)
        blocks: list[Block] = []
        for index, line in enumerate(lines):
            if not (text := " ".join(line.split())):
                continue
            is_full = widths[index] >= full_width
            goes_on = is_full and not ENDED.search(text)
            # Widely spaced lines come with empty ones between them.
            is_apart = not lines[index - 1] and text[0].isupper()
            follows = bool(blocks) and blocks[-1].goes_on and not (is_apart or ITEM.match(text))
            if index in (0, len(lines) - 1) and not is_full and blur(line) in self._margins:
                blocks.append(Block("margin", line))
            elif TITLE_AND_UNIT.fullmatch(line.strip()):
                blocks.append(Block("paragraph", text))
            elif not widths[index] and not HEADING.fullmatch(text):
                blocks.append(Block("row", LEADER.sub(" … ", line)))
            elif follows:
                blocks[-1] = Block("paragraph", self.join(blocks[-1].text, text), goes_on)
            elif HEADING.fullmatch(text) and get_width(text) < min(full_width, MAX_HEADING_WIDTH):
                blocks.append(Block("heading", text))
            else:
                blocks.append(Block("paragraph", text, goes_on))
        return blocks

    def finish_sentence(self, blocks: list[Block], following: list[Block]) -> None:
        """A sentence that runs over is completed on its first page, and stays on the next too."""
        last = next((block for block in reversed(blocks) if block.kind != "margin"), None)
        first = next((block for block in following if block.kind != "margin"), None)
        if last and last.goes_on and first and first.kind == "paragraph":
            rest = first.text[: find_sentence_end(first.text, 1)].rstrip()
            if ENDED.search(rest) and not ITEM.match(rest) and measure(rest) <= TARGET_SIZE:
                last.text = self.join(last.text, rest)


def add_page(passages: Passages, blocks: list[Block]) -> None:
    header = ""
    n_lines_since_row = 0
    for block in blocks:
        n_lines_since_row = 0 if block.kind == "row" else n_lines_since_row + 1
        # A table's top that is on every page looks like a running head.
        if block.kind == "row" or (block.kind == "margin" and ROW.match(block.text)):
            passages.row(block.text, header)
            header = header or block.text
        elif block.kind == "heading":
            passages.heading(1, block.text)
        else:
            passages.paragraph(block.text.strip())
        # One short line may be the rest of a cell.
        is_title = block.kind == "heading" or is_caption(block.text)
        if n_lines_since_row > 1 or is_title or ENDED.search(block.text):
            header = header if block.kind == "row" else ""
    # Headings are guessed, so one that was missed must not leave the last standing for long.
    passages.end_section()


def read(job: Job, passages: Passages) -> None:
    pages = read_pages(job)
    blank = [number for number, page in enumerate(pages, 1) if not page.strip()]
    if len(blank) == len(pages):
        raise Refusal("document-scan")
    passages.part.remark_on("blank-pages", runs(blank))
    passages.n_pages = len(pages)

    typesetting = Typesetting(pages)
    blocks = typesetting.find_blocks(pages[0])
    for number, next_page in enumerate([*pages[1:], ""], 1):
        following = typesetting.find_blocks(next_page)
        typesetting.finish_sentence(blocks, following)
        passages.turn_to(number)
        add_page(passages, blocks)
        blocks = following
        job.progress(READING_SHARE + (1 - READING_SHARE) * number / len(pages))
