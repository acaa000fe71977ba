"""Where text may be cut."""

import re
from collections.abc import Iterator

# Sizes are in quarters of a token, counted as the app does.
TARGET_SIZE = 4 * 280
MAX_SIZE = 2 * TARGET_SIZE

WORD_BYTES = b" abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
ABBREVIATIONS = (
    "Mr",
    "Mrs",
    "Ms",
    "Dr",
    "Prof",
    "St",
    "No",
    "Fig",
    "Art",
    "vs",
    "approx",
    "[A-Za-z]",
)
NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in ABBREVIATIONS)
SENTENCE_END = re.compile(
    r"(?:[。！？]|．(?!\d))[。！？]*+(?![」』）])\s*"
    rf"|[.!?]{NO_ABBREVIATION}(?<!^\d\.)(?<!^\d\d\.)[\"'”’)]*\s++(?![a-z\d])",
    re.MULTILINE,
)
# From the best place to the worst. The last two never part digits.
BREAKS = (
    SENTENCE_END,
    re.compile(r"\n"),
    re.compile(r"[;:,]\s++|[、，；](?!\d)"),
    re.compile(r"(?<![\d\s])\s++(?!\d)"),
    re.compile(r"\s++"),
    re.compile(r"[^\d.,．，+\-−▲△$¥€£](?![\d.,．，%％])"),
    re.compile(r"[,，;|]"),
    re.compile(r".{100}", re.DOTALL),
)


def measure(text: str) -> int:
    in_ascii = text.encode("ascii", "ignore")
    n_cheap = len(in_ascii) - len(in_ascii.translate(None, WORD_BYTES))
    return 4 * len(text) - 3 * n_cheap


def cut(text: str, level: int = 0) -> Iterator[str]:
    """Sentences, and parts of those that no passage could hold. Together they are `text`."""
    start = 0
    for end in (*(match.end() for match in BREAKS[level].finditer(text)), len(text)):
        piece, start = text[start:end], end
        if measure(piece) > MAX_SIZE:
            yield from cut(piece, level + 1)
        elif piece:
            yield piece


def find_sentence_end(text: str, start: int) -> int:
    """The end of the sentence that is under way at `start`, which is `start` between two."""
    ends = (match.end() for match in SENTENCE_END.finditer(text, max(start - 20, 0)))
    return next((end for end in ends if end >= start), len(text)) if start else 0
