"""What the model is told about its mistakes."""

import pytest

TABLE = """
t = pd.DataFrame({"Region": ["東京", "大阪"], "unit price": [1, 2], "ＰＭ２．５": [3, 4],
                  "item": ["微小粒子(SPM)", "NO2"], "sales": [5, 6]})
other = pd.DataFrame({"sale": [1], "item": ["NO2"]})
"""
SALES = "That table has no column 'sale'. Closest columns: 'sales'."


def hint(run, code):
    run(TABLE)
    reply = run(code)
    assert reply["status"] == "error"
    return reply["error"].split("\n")[-1]


@pytest.mark.parametrize(
    "code",
    [
        "t['sale']",
        "t.sale",
        "t[['item', 'sale']]",
        "t[['sale']]",
        "t.loc[:, 'sale']",
        "t.groupby('sale')",
        "t.groupby('item')['sale']",
        "t.groupby('item')[['sale']]",
        "t.groupby('item').sale",
        "t.groupby('item').agg({'sale': 'sum'})",
        "t.sort_values('sale')",
        "t.set_index('sale')",
        "t.drop(columns='sale')",
        "t.dropna(subset=['sale'])",
        "t.drop_duplicates('sale')",
        "t.pivot_table(index='item', values='sale')",
        "other.merge(t, on='sale')",
        "t.query('sale > 1')",
        "t.plot(x='item', y='sale')",
        "import seaborn as sns; sns.lineplot(t, x='item', y='sale')",
        "import seaborn as sns; sns.barplot(t, x='item', y='sale')",
        "import statsmodels.formula.api as smf; smf.ols('sale ~ item', t)",
    ],
)
def test_a_wrong_column_gets_the_closest_of_its_own_table(run, code):
    assert hint(run, code) == SALES


@pytest.mark.parametrize(
    ("code", "end"),
    [
        ("t['region']", "Closest columns: 'Region'."),
        ("t.unit_price", "Closest columns: 'unit price'."),
        ("t['pm2.5']", "Closest columns: 'ＰＭ２．５'."),
        ("t['大阪']", "select the rows where that column == '大阪'."),
        ("t['SPM']", "select the rows where that column == '微小粒子(SPM)'."),
        ("t.groupby('item').sum(numeric_only=True)['item']", "call reset_index() first."),
        ("t.apply(lambda row: row['sale'], axis=1)", "Closest index labels: 'sales'."),
        ("other['zzz']", "Its columns are 'sale', 'item'."),
        ("pd.DataFrame(columns=range(500))['zzz']", " more."),
        ("t.frobnicate()", "has no attribute 'frobnicate'"),
        ("{}['sale']", "KeyError: 'sale'"),
        ("total", "Defined: np, pd, plt, tables, t, other."),
        ("globals().update({f'v{i}': 0 for i in range(99)}); others", "Closest names: other."),
        ("import numpy.absent", "No module named 'numpy.absent'"),
    ],
)
def test_hints(run, code, end):
    assert hint(run, code).endswith(end)


def test_a_missing_package_gets_those_that_are_installed(run):
    assert "these: pandas, numpy, matplotlib" in hint(run, "import absent_package")


@pytest.mark.parametrize(
    ("code", "output", "note"),
    [
        ("%matplotlib inline\n1", "1\n", None),
        ("%%time\nif 1:\n    %time print(2)", "2\n", None),
        ("x = (7\n% 4)\nprint('''\n%s''' % x)", "\n3\n", None),
        ("!pip install plotly\n1", "1\n", "No package can be installed"),
        ("%pip install plotly", "", "No package can be installed"),
        ("pip install plotly", "", "No package can be installed"),
        ("%whos", "", "%whos was skipped"),
        ("!echo 1 > made\nopen('made').read()", "'1\\n'\n", None),
    ],
)
def test_notebook_magics(run, code, output, note):
    reply = run(code)
    assert (reply["status"], reply["output"]) == ("ok", output)
    assert [told[: len(note or "")] for told in reply["notes"]] == ([note] if note else [])


def test_conditions_joined_with_and(run):
    assert "(a == 1) & (b == 2)" in hint(run, "t[t.sales > 5 and t.item == 'NO2']")


@pytest.mark.parametrize(
    ("fault", "status"), [("out of memory", "memory"), ("Expected 2 fields, saw 3", "error")]
)
def test_parser_that_runs_out_of_memory_counts_as_that(run, fault, status):
    failed = run(f"raise pd.errors.ParserError('Error tokenizing data. C error: {fault}')")

    assert failed["status"] == status
