"""Plain text. It has pages only where form feeds mark them."""

import re
from collections.abc import Iterator

from ..job import Job, Part
from .passages import Passages, extract

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
BLANK_LINES = re.compile(r"\n\s*\n")
# What starts an item of a list, or an article.
MARKER = r"[•●■◆・※*\-–①-⑳]|[(（]?\w{1,2}[)）]|\d{1,2}[.．](?!\d)|第\w{1,4}[条項](?=\s)"
# Two cells with a tab, a bar, a line of dots or a wide gap between them.
ROW = re.compile(rf"\s*+(?:(?:{MARKER})\s++)?+\S.*?(?:\t| {{3}}| \| |(?: ?[.…・]){{5}})\s*+\S")
TITLE_AND_UNIT = re.compile(r"(?:\S++ ?)++\s++[(（](?:単位|[Uu]nit|[Ii]n )[^)）]*[)）]")


def read_source(job: Job) -> str:
    return COLOUR_CODE.sub("", job.source.read_text("utf-8", "replace"))


def split_blocks(job: Job, text: str) -> Iterator[str]:
    blocks = BLANK_LINES.split(text)
    for index, block in enumerate(blocks):
        job.progress(index / len(blocks))
        yield block


def is_table_top(line: str) -> bool:
    """Not a title with its unit far to the right."""
    return bool(ROW.match(line)) and not TITLE_AND_UNIT.fullmatch(line.strip())


def add_block(passages: Passages, block: str) -> None:
    lines = [line.rstrip() for line in block.strip("\n").split("\n")]
    if len(lines) < 3 or 2 * sum(bool(ROW.match(line)) for line in lines) <= len(lines):
        passages.paragraph(block)
        return
    header = ""
    for line in lines:
        if header or is_table_top(line):
            passages.row(line, header)
            header = header or line
        else:
            passages.paragraph(line)


def read(job: Job, passages: Passages) -> None:
    pages = read_source(job).rstrip().split("\f")
    if len(pages) == 1:
        for block in split_blocks(job, pages[0]):
            add_block(passages, block)
        return

    passages.n_pages = len(pages)
    for number, page in enumerate(pages, 1):
        passages.turn_to(number)
        job.progress(number / len(pages))
        for block in BLANK_LINES.split(page):
            add_block(passages, block)


def convert(job: Job) -> list[Part]:
    return extract(job, read)
