"""What the tour asks, and what its scripted model replies, in each language."""

import re

from support.scripted_server import say

PLOT_CODE = """rows = df[df["測定項目名称"] == "微小粒子状物質(PM2.5)"]
rows = rows.assign(mean=rows.filter(like="測定値").mean(axis=1))
daily = rows.pivot(index="年月日", columns="測定局名称", values="mean")
daily.plot(title="{title}", xlabel="", ylabel="μg/m³", figsize=(8, 3.6))
means = daily.mean()
print(means.idxmax(), round(means.max(), 1))"""
WIDE_CODE = 'df.groupby("測定局名称").mean(numeric_only=True).round(1).iloc[:, :12]'

STORIES = {
    "en": {
        "question": "Plot PM2.5 over time for each station",
        "rationale": "I will average each day's hours, then draw one line for each station.",
        "title": "Daily mean PM2.5",
        "answer": "**{}** has the highest mean PM2.5, **{} μg/m³**. Missing hours are left out.",
        "other_question": "Summarise the file",
        "wide": "The table has each station's mean for each hour until noon.",
        "heading": "What the file holds",
        "paragraph": "Each row is one day of one substance at one station, hour by hour. ",
        "versions": [
            ("For the monthly report", "Give the result first.\nRound to 2 decimals."),
            ("Says what was left out", "Give the result first.\nRound to 1 decimal. Name gaps."),
        ],
        "aliases": ["approved", "trial"],
        "trace": "^Trace",
        "step": "^Step 1",
    },
    "ja": {
        "question": "測定局ごとのPM2.5の推移をグラフにして",
        "rationale": "日ごとの平均を求め、測定局ごとに折れ線を描きます。",
        "title": "PM2.5の日平均",
        "answer": "PM2.5の平均が最も高いのは**{}**で、**{} μg/m³** です。欠測は除きました。",
        "other_question": "このファイルを要約して",
        "wide": "測定局ごとに、正午までの各時刻の平均を表にしました。",
        "heading": "ファイルの内容",
        "paragraph": "1行は、ある測定局のある物質について、1日分の値を1時間ごとに並べたものです。",
        "versions": [
            ("月次報告用", "結果を先に書く。\n小数第2位まで示す。"),
            ("除いた値も伝える", "結果を先に書く。\n小数第1位まで示し、欠測も伝える。"),
        ],
        "aliases": ["本番", "試用"],
        "trace": "^トレース",
        "step": r"^ステップ\s?1",
    },
}


def report_highest(request, story):
    printed = re.search(r"^(\S+) (\d+\.\d)$", request["messages"][-1]["content"], re.MULTILINE)
    return say(story["answer"].format(*printed.groups()))


def long_answer(story):
    text = story["paragraph"]
    hours = range(1, 13)
    rows = [[f"{hour}:00" for hour in hours], ["--:"] * len(hours), ["–"] * len(hours)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    section = f"## {story['heading']}\n\n{text * 4}\n\n- {text}\n- {text}\n\n> {text}\n\n"
    return f"{section * 4}{table}\n\n```text\n{text}\n```"
