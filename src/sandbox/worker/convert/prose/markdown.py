"""Markdown's headings, tables and code. The rest stays as it was written."""

import re

from ..job import Job, Part
from .passages import Passages, extract
from .text import read_source

HEADING = re.compile(r" {0,3}(#{1,6})[ \t\u3000]+(.*)")
UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*")
FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,})")
TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:\-]+")
FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)
EMBEDDED_FILE = re.compile(r"data:[\w/+.\-]{1,80};base64,[\w+/=]+")


class Reader:
    def __init__(self, passages: Passages) -> None:
        self._passages = passages
        self._lines: list[str] = []
        self._fence = ""
        self._header = ""

    def feed(self, line: str) -> None:
        if self._fence:
            self._lines.append(line)
            if line.strip().startswith(self._fence):
                self._fence = ""
        elif fence := FENCE.match(line):
            self._fence = fence[1]
            self._lines.append(line)
        elif not line.strip():
            self.end_block()
        elif heading := HEADING.match(line):
            self.end_block()
            self._passages.heading(len(heading[1]), re.sub(r" #+$", "", heading[2].rstrip()))
        elif self._header:
            self._passages.row(" ".join(line.split()), self._header)
        elif self._lines and TABLE_RULE.fullmatch(line):
            header = " ".join(self._lines.pop().split())
            self.end_block()
            self._passages.row(header)
            self._header = header
        elif len(self._lines) == 1 and UNDERLINE.fullmatch(line):
            self._passages.heading(1 if "=" in line else 2, self._lines.pop())
        else:
            self._lines.append(line.rstrip())

    def end_block(self) -> None:
        self._passages.paragraph("\n".join(self._lines))
        self._lines, self._header = [], ""


def read(job: Job, passages: Passages) -> None:
    text = EMBEDDED_FILE.sub("", FRONT_MATTER.sub(r"\1\n", read_source(job)))
    lines = text.split("\n")
    reader = Reader(passages)
    for index, line in enumerate(lines):
        reader.feed(line)
        job.progress(index / len(lines))
    reader.end_block()


def convert(job: Job) -> list[Part]:
    return extract(job, read)
