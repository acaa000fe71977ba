"""Which typed numbers scale what a step shows."""

import ast
import random
from pathlib import Path

import pytest
from worker.factors import MAX_FACTORS, Factors


def follow(*steps):
    factors = Factors()
    return [factors.follow(ast.parse(code).body) for code in steps]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print(df.usd.sum() * 150)", [150]),
        ("df['usd'].sum() / 1.1", [1.1]),
        ("rate = 148.5\ntotal = df.usd.sum() * rate\nprint(f'{total:,.0f}')", [148.5]),
        ("a, b = 1.08, 0.85\nprint(df.x * b)", [0.85]),
        ("print(df.x.sum() * (1 + 0.1))", [0.1]),
        ("print(df.x * (1 / 150))", [150]),
        ("print(df.x.sum() * (1 + 0.03) ** 15)", [0.03]),
        ("total = df.x.sum()\ntotal *= 1.2\nprint(total)", [1.2]),
        ("df.usd.mul(150).plot()", [150]),
        ("plt.bar(df.shop, df.usd * 150)", [150]),
        ("df['yen'] = df['usd'] * 150\ndf", [150]),
        ("df.loc[df.c == 'USD', 'yen'] *= 150", [150]),
        ("df.assign(yen=lambda d: d.usd * 150)", [150]),
        ("r = {'USD': 150, 'EUR': 163.2}\nprint((df.x * df.c.map(r)).sum())", [150, 163.2]),
        ("r = {'USD': 150}\nprint(df.apply(lambda d: d.x * r[d.c], axis=1))", [150]),
        ("r = {'USD': 150}\ndf['r'] = df.c.map(r)\nprint((df.x * df.r).sum())", [150]),
        ("for c, r in {'USD': 150}.items():\n    print(df.x.sum() * r)", [150]),
        ("print(df.x * np.where(df.food, 1.08, 1.1))", [1.08, 1.1]),
        ("print([x * r for r in (1.05, 1.15)])", [1.05, 1.15]),
        ("def yen(x, r=150):\n    return x * r\nprint(yen(df.usd))", [150]),
        ("def rate(c):\n    if c:\n        return 150\nprint(df.x * rate('USD'))", [150]),
        ("try:\n    print(df.x * 150)\nexcept KeyError:\n    pass", [150]),
        ("(df.x * 150).to_csv('yen.csv')", [150]),
        ("(df.x * 150).head(15)", [150]),
        ("tax_rate = 10\nprint(df.x * tax_rate / 100)", [10]),
        ("為替レート = 100\nprint(df.x * 為替レート)", [100]),
    ],
)
def test_factor_is_found(code, expected):
    assert follow(code) == [expected]


@pytest.mark.parametrize(
    "code",
    [
        "print(df.x / df.x.sum() * 100, df.y / 1e6, df.z * 12 / 365.25, df.s / 3600)",
        "rate = df.won.sum() / len(df) * 1000\nprint(rate)",
        "print(df.x.mean() + 1.96 * df.x.sem(), q3 + 1.5 * (q3 - q1))",
        "print('=' * 50)",
        "print(17 * 23)",
        "print(df.x.quantile(0.95) * df.n.head(15), df.x[17] * 2, df.x[:15] * 2)",
        "print(df[df.x > df.x.mean() * 1.3])",
        "limit = df.x.mean() * 1.3\nprint((df.x > limit).sum())",
        "n = int(len(df) * 0.8)\nprint(df[:n].x.mean())",
        "print((df.x - 32) * 5 / 9)",
        "w = 0.35\nax.bar(x + i * w, df.y, w)",
        "ax.set_ylim(0, df.y.max() * 1.15)\nax.text(0, top * 1.02, 'a')",
        "plt.figure(figsize=(8, len(df) * 0.4))\nplt.scatter(df.x, df.y, s=df.n * 40)",
        "rate = 150\nrate = json.load(open('input/rate-1.json'))['yen']\nprint(df.x * rate)",
        "def unused(x):\n    return x * 150\nprint(df.x.sum())",
        "print(df.x * 1e999, df.x * True)",
    ],
)
def test_routine_numbers_thresholds_and_layout_are_no_factors(code):
    assert follow(code) == [[]]


def test_factor_stays_with_its_variable_or_column_until_that_is_replaced():
    assert follow(
        "rate = 150",
        "total = df.usd.sum() * rate\ndf['yen'] = df.usd * 149",
        "print(total)",
        "print(df.groupby('shop')['yen'].sum())",
        "df.plot(x='shop', y='yen')",
        "print(df.usd.mean())",
        "df['yen'] = df.usd * reply['yen']\nprint(df.yen.sum())",
    ) == [[], [149], [150], [149], [149], [], []]


def test_step_reports_the_statements_that_ran(run):
    assert run("x = np.arange(3)\nprint(x * 1.1)\n1 / 0\nprint(x * 1.2)")["factors"] == [1.1]
    assert run("print(" + " + ".join(["x.sum()"] * 400) + ")")["status"] == "ok"


def test_any_code_gives_a_few_of_its_own_numbers():
    sources = sorted((Path(__file__).parents[2] / "src/sandbox/worker").rglob("*.py"))
    shuffler = random.Random(1)
    for source in sources:
        nodes = list(ast.walk(ast.parse(source.read_text())))
        statements = [node for node in nodes if isinstance(node, ast.stmt)]
        shuffler.shuffle(statements)

        found = Factors().follow(statements)

        assert len(found) <= MAX_FACTORS
        assert set(found) <= {node.value for node in nodes if isinstance(node, ast.Constant)}
