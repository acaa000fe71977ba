"""A column that gets the same change in two steps."""

import ast
import random
from pathlib import Path

import pytest
from worker.repeats import HOOK, watch

COLUMNS = [{"name": "price", "type": "integer"}, {"name": "fee", "type": "integer"}]
TABLES = [{"name": "a.csv", "path": "a.csv", "rows": 4, "columns": COLUMNS}]
TAX = "df['price'] = df['price'] * 1.08"


@pytest.fixture
def step(run, tmp_path):
    (tmp_path / "a.csv").write_text("price,fee\n120,15\n0,20\n980,35\n2500,40\n")
    return lambda code: run(code, TABLES, "a.csv")


def list_repeated(step, *codes):
    replies = [step(code) for code in codes]
    assert [reply["error"] for reply in replies] == [""] * len(codes)
    return [reply["repeated"] for reply in replies]


@pytest.mark.parametrize(
    "code",
    [
        TAX,
        "df.price /= 1000",
        "df['price'] = (df.price * 1.08).round().astype(int)",
        "df['price'] = df['price'] + df['fee']",
        "df['price'] = df.apply(lambda row: row['price'] * 1.1, axis=1)",
        "df['price'] = -df['price']",
        "df.loc[df.fee > 30, 'price'] *= 150",
        "df = tables['a.csv']\ndf['price'] *= 1.08\ndf['price'] *= 150",
        "tables['a.csv']['price'] *= 2",
        "df = df.assign(price=df.price * 1.08)",
        "df = df.copy()\ndf['price'] -= 50",
        "for name in df.columns[:1]:\n    df[name] = df[name] * 0.9",
        "for i in df.index:\n    df.at[i, 'price'] *= 2",
        "df['price'] *= 1.08\ndf = df.sort_values('price', ascending=False)",
    ],
)
def test_script_that_is_run_twice_is_noticed(step, code):
    assert list_repeated(step, code, code) == [[], ["price"]]


@pytest.mark.parametrize(
    "codes",
    [
        [TAX, "rate = 0.08\ndf.price *= 1 + rate"],
        [TAX, "other = df[df.fee > 15].copy()\nother['price'] *= 1.08"],
        [TAX, "other = df.copy()\nother['price'] *= 150", TAX],
        ["df['price'] = df.price.astype('Int64').mask(df.fee == 20) * 2", "df.price *= 2"],
        ["df = pd.DataFrame({'price': np.arange(9999.0)})\n" + TAX, TAX],
        ["df = pd.concat([df, df])\n" + TAX, TAX],
    ],
)
def test_same_change_is_noticed_however_it_is_written(step, codes):
    assert list_repeated(step, *codes) == [[]] * (len(codes) - 1) + [["price"]]


@pytest.mark.parametrize(
    "codes",
    [
        [TAX, "df['price'] *= 150"],
        [TAX, "df['price'] *= 1.1"],
        [TAX, "df['fee'] *= 1.08"],
        [TAX, "df['price'] /= 1.08", TAX],
        [TAX + "\n" + TAX],
        ["df['taxed'] = df['price'] * 1.08"] * 2,
        ["df = tables['a.csv'].copy()\n" + TAX] * 2,
        ["df['sum'] = df.price + df.fee\ndf['sum'] *= 1.08"] * 2,
        ["df['price'] = df['price'].clip(100, 1000).round(-2)"] * 2,
        ["df.loc[df.fee > 30, 'price'] *= 2", "df.loc[df.fee <= 30, 'price'] *= 2"],
        [
            "plan = df.copy()\nplan['price'] = df['price'] + 100",
            "plan['price'] = df['price'] + 200",
        ],
        ["base = df.price.copy()\ndf['price'] = base * 0.9", "df['price'] = base * 0.8"],
        ["n = {'a': 1}", "n['a'] *= 2", "n['a'] *= 2"],
    ],
)
def test_other_changes_are_not(step, codes):
    assert list_repeated(step, *codes) == [[]] * len(codes)


def test_change_by_a_step_that_then_failed_counts(step):
    assert step(TAX + "\nprint(df.prize)")["error"].startswith("Line 2: print(df.prize)")
    assert step(TAX + "\ndf['price'] *= 150")["repeated"] == ["price"]


def test_change_by_a_statement_that_then_failed_counts(step):
    assert "KeyError" in step("for name in ['price', 'prize']:\n    df[name] *= 1.08")["error"]
    assert step(TAX)["repeated"] == ["price"]


def test_nothing_is_sampled_once_memory_has_run_out(step, monkeypatch):
    sampled = []
    monkeypatch.setattr(
        "worker.repeats.take_sample", lambda frame: sampled.append(frame) or dict(frame.items())
    )

    assert step(f"while True:\n    {TAX}\n    raise MemoryError")["status"] == "memory"
    assert len(sampled) == 1


def test_later_steps_are_marked_while_they_use_the_column(step):
    later = ["df.fee.sum()", "df.price.sum()", "df.price /= 1.08", "df.price.sum()"]

    assert list_repeated(step, TAX, TAX, *later) == [[], ["price"], [], ["price"], [], []]


def test_advice_gives_the_right_result(step):
    script = TAX + "\nprint(round(df.price.sum()))"
    first, second = step(script), step(script)

    mended = step(second["notes"][0].partition("starting with: ")[2] + "\n" + script)

    assert [reply["output"] for reply in (first, second, mended)] == ["3888\n", "4199\n", "3888\n"]
    assert (mended["repeated"], mended["notes"]) == ([], [])


def test_watched_statement_fails_as_it_would_alone(step):
    failed = step("x = 1\nfor name in ['fee', 'prize']:\n    df[name] *= 2")

    assert failed["error"].startswith("Line 3: df[name] *= 2\nKeyError: 'prize'")
    assert failed["state"]["midway"]
    assert HOOK not in str(failed)
    assert "NameError: name 'nothing'" in step("nothing['a'] += 1")["error"]


def test_any_code_keeps_its_statements():
    sources = sorted((Path(__file__).parents[2] / "src/sandbox/worker").rglob("*.py"))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source.read_text()))]
    statements = random.Random(1).sample([n for n in nodes if isinstance(n, ast.stmt)], 1000)

    watched = watch(ast.Module(statements, [])).body

    wrapped = [(new, old) for new, old in zip(watched, statements, strict=True) if new is not old]
    assert wrapped
    assert all(new.body == [old] for new, old in wrapped)
