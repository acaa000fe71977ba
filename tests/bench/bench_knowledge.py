"""Searching 10,000 synthetic pages, as few large documents and as many small ones."""

import itertools
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from measuring import Figure, compile_targets
from support.app import PROGRAM

N_PAGES = 10_000
N_WORDS = 30_000
N_QUERIES = 20
TARGET_MS = 50
# Of documents, and the languages that they take turns in.
SHAPES = [(10, ["English"]), (10, ["Japanese"]), (1000, ["English", "Japanese"])]


class Language:
    """Made-up words, whose frequencies fall with their rank as in Zipf's law."""

    def __init__(self, rng):
        self.rng = rng
        self.words = list(dict.fromkeys(self.make_word() for _ in range(N_WORDS)))
        self.weights = list(itertools.accumulate(1 / (3 + n) for n in range(len(self.words))))

    def draw(self, count):
        return self.rng.choices(self.words, cum_weights=self.weights, k=count)

    def write_page(self):
        sentences = [self.write(self.draw(self.rng.randint(6, 14))) for _ in range(30)]
        return "\n\n".join("".join(sentences[start : start + 5]) for start in range(0, 30, 5))

    def list_queries(self, pages):
        """For each kind, pairs of a query and the page that it must find, if there is just one."""
        places = self.rng.sample(sorted(pages), N_QUERIES)
        short = [word for word in self.words if len(word) == 2]
        draws = range(N_QUERIES)
        return {
            "rare words": [(word, None) for word in self.rng.sample(self.words[5000:], N_QUERIES)],
            "common words": [(" ".join(self.words[n : n + 1 + n % 4]), None) for n in draws],
            "two characters": [(word, None) for word in short[:N_QUERIES]],
            "only function words": [(" ".join(self.rng.sample(self.glue, 3)), None) for _ in draws],
            "a sentence": [(pages[place].split(self.stop)[1], place) for place in places],
            "a paragraph": [(pages[place].split("\n")[0], place) for place in places],
            "60 common words": [(" ".join(self.words[n : n + 60]), None) for n in draws],
        }


class English(Language):
    """About 500 words a page."""

    glue = ("the", "the", "the", "of", "of", "and", "to", "in", "a", "is", "for", "that", "with")
    stop = "."

    def make_word(self):
        syllables = range(self.rng.choice([1, 2, 2, 3, 3, 3, 4]))
        choose = self.rng.choice
        return "".join(choose("bcdfghklmnprstv") + choose("aeiou") for _ in syllables)

    def write(self, words):
        glued = (f"{self.rng.choice(self.glue)} " * (self.rng.random() < 0.67) + w for w in words)
        return " ".join(glued).capitalize() + ". "


class Japanese(Language):
    """About 1,200 characters a page."""

    glue = (
        "の",
        "の",
        "の",
        "を",
        "は",
        "に",
        "が",
        "と",
        "で",
        "する",
        "した",
        "について",
        "から",
    )
    stop = "。"
    kanji = tuple(chr(0x4E00 + 7 * n) for n in range(2000))
    kanji_weights = tuple(itertools.accumulate(1 / (20 + n) for n in range(2000)))

    def make_word(self):
        if self.rng.random() < 0.15:
            return "".join(self.rng.choices("アイカクコサシスタテトナマラリルレンー", k=5))
        length = self.rng.choice([1, 2, 2, 2, 2, 2, 3, 4])
        return "".join(self.rng.choices(self.kanji, cum_weights=self.kanji_weights, k=length))

    def write(self, words):
        return "".join(word + self.rng.choice(self.glue) for word in words) + "ます。"


def write_documents(folder, n_documents, languages):
    """Gives each kind of query, in all the languages."""
    pages = {language: {} for language in languages}
    for number in range(n_documents):
        language = languages[number % len(languages)]
        texts = [language.write_page() for _ in range(N_PAGES // n_documents)]
        (folder / f"{number}.txt").write_text("\f".join(texts))
        pages[language] |= {f"{number}.txt:{page}": text for page, text in enumerate(texts, 1)}

    lists = [language.list_queries(pages[language]) for language in languages]
    return {kind: [query for queries in lists for query in queries[kind]] for kind in lists[0]}


def measure_shape(folder, n_documents, names):
    rng = random.Random(1)
    languages = [{"English": English, "Japanese": Japanese}[name](rng) for name in names]
    queries = write_documents(folder, n_documents, languages)
    program = PROGRAM.parents[1] / "tests/bench/bench-knowledge"
    output = subprocess.check_output(
        [program, folder / "store", *sorted(folder.glob("*.txt"))],
        input="".join(f"{query}\n" for pairs in queries.values() for query, _ in pairs),
        text=True,
    )
    lines = (line.split() for line in output.splitlines())

    shape = f"{n_documents} documents, {' and '.join(names)}"
    adding_us, size = map(int, next(lines))
    text_mb = sum(path.stat().st_size for path in folder.glob("*.txt")) / 1e6
    detail = f"{text_mb:.0f} MB of text, index {size / 1e6:.0f} MB"
    yield Figure(f"{shape}: adding", adding_us / 1e6, "s", detail=detail)

    for kind, pairs in queries.items():
        *columns, found = zip(*itertools.islice(lines, len(pairs)), strict=True)
        own, cpu, plain = ([int(time) / 1000 for time in times] for times in columns)
        detail = f"worst on the CPU {max(cpu):.1f} ms, median {statistics.median(own):.1f} ms"
        detail += f", {sum(own) / sum(plain):.2f} × bm25()"
        if pairs[0][1]:
            n_right = sum(place == best for (_, place), best in zip(pairs, found, strict=True))
            detail += f", {n_right} of {len(pairs)} on the right page"
        yield Figure(f"{shape}: worst search for {kind}", max(own), "ms", TARGET_MS, detail)


def measure():
    compile_targets("bench-knowledge")
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            yield from measure_shape(Path(folder), *shape)
