"""Documents as passages."""

import random
import re

import pytest
from support.office import docx, pdf, relations, zipped
from worker.convert import limits
from worker.convert.package import COMPOUND_MAGIC
from worker.convert.prose import cutting
from worker.convert.prose import pdf as pdf_reader

RENDERED = "<w:lastRenderedPageBreak/>"
FORCED = '<w:br w:type="page"/>'


@pytest.fixture
def read(convert):
    """Gives a refusal's code, or each passage's page, heading and text."""

    def read_passages(kind, content):
        reply = convert(f"prose.{kind}", content)
        if "refusal" in reply:
            return reply["refusal"]
        records = (record.split("\x1f") for record in reply[0][1].split("\x1e")[1:-1])
        return [(int(page), heading, text) for page, heading, text in records]

    return read_passages


@pytest.fixture
def read_layout(read, monkeypatch):
    """The same, from the pages that pdftotext would give."""

    def read_pages(*pages):
        monkeypatch.setattr(pdf_reader, "read_pages", lambda job: list(pages))
        return read("paged", "%PDF-")

    return read_pages


@pytest.mark.parametrize(
    "sentence",
    [
        "Dr. Sato of the U.S. Office paid 1,234.50 euros, i.e. no more. ",
        "「はい。」と１２．５円を払う。",
    ],
)
def test_passages_end_with_sentences(read, sentence):
    texts = [text for _, _, text in read("text", sentence * 100)]
    assert len(texts) > 3 and sum(text.count(sentence.strip()) for text in texts) == 100
    assert all(cutting.measure(text) <= cutting.TARGET_SIZE for text in texts)


@pytest.mark.parametrize("kind", ["text", "markdown", "html"])
@pytest.mark.parametrize("seed", range(20))
def test_no_number_is_lost_or_cut(read, kind, seed):
    rng = random.Random(seed)
    glue = rng.sample(
        [" ", "円", "、", ". A", "。", "\n", "\n\n", "\n# ", " | ", "\t", "x", "<p>"], 3
    )
    numbers = [f"{rng.randrange(10**9):,}.{index}" for index in range(600)]
    passages = read(kind, "".join(number + rng.choice(glue) for number in numbers))
    found = re.findall(r"\d[\d,]*\.?\d*", " ".join(f"{head} {text}" for _, head, text in passages))
    assert set(found) == set(numbers)
    assert all(len(f"{head}{text}".encode()) < 7900 for _, head, text in passages)


def test_text_loses_a_terminals_colours(read):
    assert read("text", "Rate: \x1b[1;32m8\x1b[0m%\r\n") == [(0, "", "Rate: 8%")]


def test_markdown(read):
    content = (
        "---\ntitle: Rules\n---\nTravel\n===\n## Taxis ##\n```\n# no heading\n\n```\n"
        "## Nothing yet\n# Terms\n![logo](data:image/png;base64,AAAA)\n"
    )
    assert read("markdown", content) == [
        (0, "", "title: Rules"),
        (0, "Travel > Taxis", "```\n# no heading\n\n```"),
        (0, "", "Travel\nNothing yet"),
        (0, "Terms", "![logo]()"),
    ]


@pytest.mark.parametrize(
    ("kind", "start", "row"),
    [
        ("markdown", "| City | Limit |\n|---|--:|\n", "| c{0} | {0} |\n"),
        ("text", "City\tLimit\n", "c{0}\t{0}\n"),
        ("html", "<table><tr><th>City<th>Limit", "<tr><td>c{0}<td>{0}"),
    ],
)
def test_each_passage_of_a_table_has_its_header(read, kind, start, row):
    passages = read(kind, start + "".join(map(row.format, range(300))))
    tables = [re.sub(r"[| \t]+", " ", text).split("\n") for _, _, text in passages]
    assert len(tables) > 1 and {lines[0].strip() for lines in tables} == {"City Limit"}
    rows = [line.strip() for lines in tables for line in lines[1:]]
    assert rows == [f"c{number} {number}" for number in range(300)]


@pytest.mark.parametrize(
    ("kind", "start", "row", "top"),
    [
        (
            "markdown",
            "Table 2: Caps\n\n(in thousands)\n\n|A|B|\n|-|-|\n",
            "|c|{}|\n",
            "Table 2: Caps\n(in thousands)\n|A|B|\n",
        ),
        ("text", "予算      （単位：千円）\n支店\t額\n", "c\t{}\n", "（単位：千円）\n支店\t額\n"),
        ("pdf", "予算      （単位：千円）\n支店   額\n", "c   {}\n", "（単位：千円）\n支店   額\n"),
        (
            "html",
            "<p>単位：千円<table><tr><td rowspan=2>支店<td colspan=2>予算<tr><td>上期<td>下期",
            "<tr><td>c<td>1<td>{}",
            "単位：千円\n| 支店 | 予算 | 予算 |\n| 支店 | 上期 | 下期 |\n| c",
        ),
    ],
)
def test_each_passage_of_a_table_has_its_unit(read, read_layout, kind, start, row, top):
    content = start + "".join(map(row.format, range(300)))
    passages = read_layout(content) if kind == "pdf" else read(kind, content)
    assert len(passages) > 1 and all(top in text for _, _, text in passages)


def test_a_table_does_not_take_the_unit_of_the_one_before(read, read_layout):
    content = "(in millions)\n\n|A|\n|-|\n|1|\n\n|B|\n|-|\n" + "|2|\n" * 300
    assert read("markdown", content)[-1][2].startswith("|B|\n|2|")
    page = "(in millions)\nA   B\na   1\nTable 2\nC   D\n" + "c   2\n" * 300
    assert read_layout(page)[-1][2].startswith("Table 2\nC   D\nc")


def test_html(read):
    content = """<style>p {}</style><script>if (a<b) "</p>"</script><h1>Pri<b>ces</b></h1>
        <div hidden><div>no</div>no</div><p>10<sup>3</sup> &amp; <del>90</del>80<br>next
        <p><ruby>旅<rp>(<rt>りょ<rp>)</ruby>費の上
           限<table><tr><td>menu<td><table><tr><td rowspan=2>East<td>A<td>1
        <tr><td colspan=2>none</table></table>"""
    assert read("html", content) == [
        (0, "Prices", "10^3 & 80\nnext\n旅費の上限\nmenu\n| East | A | 1 |\n| East | none | none |")
    ]


def paragraph(*pieces, style=""):
    runs = (piece if piece.startswith("<") else f"<w:t>{piece}</w:t>" for piece in pieces)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r>{"".join(runs)}</w:r></w:p>'


def table_row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def saved_by_word(body, n_pages):
    package = {"officeDocument": "word/document.xml", "extended-properties": "app.xml"}
    return zipped(
        {
            "_rels/.rels": relations(**package),
            "app.xml": f"<Properties><Words>9</Words><Pages>{n_pages}</Pages></Properties>",
            "word/_rels/document.xml.rels": relations(styles="s.xml", footnotes="f.xml"),
            "word/s.xml": '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>',
            "word/f.xml": f'<w:f><w:footnote w:id="2">{paragraph("Note.")}</w:footnote></w:f>',
            "word/document.xml": f"<w:document>{body}</w:document>",
        }
    )


def test_word_has_pages_only_where_they_add_up(read):
    merged = '<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>', "<w:tcPr><w:vMerge/></w:tcPr>"
    body = (
        paragraph("Rules", style="1")
        + paragraph("It is 1", RENDERED, "2 euros. Next.", '<w:footnoteReference w:id="2"/>')
        + paragraph(FORCED)
        + paragraph(RENDERED, "Third.")
        + "<w:tbl>"
        + table_row(merged[0] + paragraph(RENDERED, "East"), paragraph(RENDERED, "1"))
        + table_row(merged[1] + paragraph(), paragraph("2"))
        + "</w:tbl>"
    )
    assert read("paged", saved_by_word(body, 4)) == [
        (1, "Rules", "It is 12 euros."),
        (2, "Rules", "Next."),
        (3, "Rules", "Third."),
        (4, "Rules", "| East | 1 |\n| East | 2 |"),
        (2, "", "Note."),
    ]
    for unsure in saved_by_word(body, 5), saved_by_word(paragraph("A.", FORCED, "B."), 2):
        assert {page for page, _, _ in read("paged", unsure)} == {0}


def test_word_leaves_out_what_is_struck_and_marks_powers(read):
    run = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>".format
    raised = '<w:vertAlign w:val="superscript"/>'
    body = f"<w:p>{run('<w:strike/>', 90)}{run('', 10)}{run(raised, 3)}</w:p>"
    assert read("paged", docx(body)) == [(0, "", "10^3")]

    half = f"<m:f><m:num>{run('', 1)}</m:num><m:den>{run('', 2)}</m:den></m:f>"
    minus = '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>'
    body = f"<w:p>{half}{minus}{run('', 10)}{run(raised, '-')}{run(raised, 6)}</w:p>"
    assert read("paged", docx(body)) == [(0, "", "(1)/(2)−10^-6")]


@pytest.mark.parametrize(
    "number", ["１２，０\n００", "１\n２００", "12,\n000", "12,0\n00", "12\n,000"]
)
def test_pdf_mends_a_number_that_was_wrapped(read_layout, number):
    page = f"出張のために利用した施設の宿泊費は一泊につき{number}円とする。"
    assert read_layout(page)[0][2] == page.replace("\n", "")


def test_pdf_keeps_its_pages_and_names_the_blank_ones(convert, monkeypatch):
    monkeypatch.setattr(pdf_reader, "PAGES_AT_ONCE", 2)
    [(_, text, remarks)] = convert("prose.paged", pdf("One.", "", "Three."))
    assert text == "3\x1e1\x1f\x1fOne.\x1e3\x1f\x1fThree.\x1e" and remarks == {"blank-pages": "2"}


def test_pdf_lines_are_joined_within_and_across_pages(read_layout):
    first = "第2章 旅費\n出張のために利用したホテルなどの施設の宿\n\n"
    first += "泊費は、その都度、領収書を添えて一泊につき\n1"
    second = "9,000円まで支給する。以上。\n区分      上限\n課長      9,500\n2"
    assert read_layout(first, second) == [
        (
            1,
            "第2章 旅費",
            "出張のために利用したホテルなどの施設の宿泊費は、その都度、領収書を添えて一泊につき"
            "9,000円まで支給する。\n1",
        ),
        (2, "", "9,000円まで支給する。以上。\n区分      上限\n課長      9,500\n2"),
    ]


def test_pdf_hyphens_go_unless_the_word_has_one(read_layout):
    page = "A part-time worker may ask for the reim-\n"
    page += "bursement of any fare, as may a part-\ntime cook."
    assert read_layout(page)[0][2] == (
        "A part-time worker may ask for the reimbursement of any fare, as may a part-time cook."
    )


def test_pdf_articles_are_prose_and_dotted_lines_are_rows(read_layout):
    page = "第1条   従業員が業務のために国内へ出張する場\n合に支給する。\n"
    page += f"定期代{'.' * 50}91\n5.2 日当"
    assert read_layout(page)[0][2] == (
        "第1条 従業員が業務のために国内へ出張する場合に支給する。\n定期代 … 91\n5.2 日当"
    )


def test_pdf_written_downwards_is_read_in_the_order_of_writing(read, monkeypatch):
    text = "宿泊費は一泊につき五千円まで支給する。" * 3
    outputs = {"-layout": "\n".join(" ".join(text[row::10]) for row in range(10))}
    outputs["-raw"] = "\n".join(text)
    monkeypatch.setattr(pdf_reader, "run", lambda _, option, *rest: outputs.get(option, "Pages: 1"))
    assert read("paged", "%PDF-") == [(1, "", text)]


def test_columns_of_prose_are_told_from_a_table():
    assert pdf_reader.is_in_columns(f"{'some words ' * 4}    {'more words ' * 4}\n" * 20)
    assert not pdf_reader.is_in_columns(f"Term      {'what it means ' * 4}\n" * 20)


@pytest.mark.parametrize(
    ("kind", "content", "code"),
    [
        ("paged", pdf("", ""), "document-scan"),
        ("paged", pdf("a", "b", "c", "d"), "document-pages"),
        ("paged", "%PDF-1.4 and no more", "document-damaged"),
        ("paged", "Plain text", "document-damaged"),
        ("paged", COMPOUND_MAGIC + "EncryptedPackage".encode("utf-16-le"), "document-password"),
        ("paged", docx("<w:p/>"), "document-blank"),
        ("html", "<script>all()</script>", "document-blank"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause(read, monkeypatch, kind, content, code):
    monkeypatch.setattr(limits, "PAGES", 3)
    assert read(kind, content) == code


@pytest.mark.parametrize("seed", range(30))
def test_any_tags_keep_the_text(read, seed):
    rng = random.Random(seed)
    tags = ["table", "tr", "td", "th rowspan=3", "td colspan=0", "h2", "pre", "p", "br", "li"]
    words = [f"w{index}w" for index in range(80)]
    page = "".join(f"<{rng.choice(['', '', '/'])}{rng.choice(tags)}>{word}" for word in words)
    assert set(re.findall(r"w\d+w", str(read("html", page)))) == set(words)
