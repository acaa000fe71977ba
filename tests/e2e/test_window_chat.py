"""The chat in the real window, with a scripted model and the real sandbox."""

import re

from support.scripted_server import Refusal, run, say
from support.window import is_pressable, is_row

PNG = b"\x89PNG"
PRIMES = """primes = [n for n in range(2, 1001) if all(n % d for d in range(2, n))]
print(len(primes), primes[-1])"""
PLOT = """import matplotlib.pyplot as plt
rows = df[df["測定項目名称"].str.contains("PM2.5", regex=False)]
daily = rows.assign(mean=rows.filter(like="測定値").mean(axis=1))
daily = daily.pivot(index="年月日", columns="測定局名称", values="mean")
daily.plot(title="PM2.5の日平均")
plt.show()
daily.to_csv("daily.csv")"""
REPORT = """## 結果

最も高いのは**「中央」**です。<b>HTML</b> と [出典](https://example.org/air) を含みます。

| 測定局 | 平均 | 最大 | 最小 | 欠測 | 備考 |
|---|--:|--:|--:|--:|---|
| 中央 | 14.2 | 31.0 | 2.5 | 3 | 幹線道路の近く |
| 港 | 9.8 | 22.4 | 1.1 | 0 | |

1. 欠測 (`*`) は除きました。
   - 2*3*4 は式のままです。
2. 値は合成データです。

> 単位は μg/m³ です。

```python
daily.mean().round(1)  # 平均
```"""
TRACE = re.compile("^Trace")


def step(number, status):
    return re.compile(rf"^Step {number}: .*\({status}\)$")


def test_primes_and_their_trace(window, server):
    server.play(
        run("print(primes)", "I will list them."),
        run(PRIMES, "The list has to be made first."),
        say("There are **168** primes up to 1000."),
    )
    window.start(*server.options)
    window.find("Attach the sample file")
    window.keep_screenshot("chat-empty")
    window.press("List the primes up to 1000")
    window.press("Copy answer")
    window.wait(lambda: window.desktop.clipboard() == b"There are **168** primes up to 1000.")
    assert "There are 168 primes up to 1000." in window.text()
    assert "NameError" not in window.text()

    window.press(re.compile(r"^Trace: 2 steps, \d"))
    window.find("Step 3: Wrote the answer (Done)")
    window.press(step(1, "Failed"))
    assert "NameError" in window.read("Error")
    window.keep_screenshot("chat-trace-error")
    window.press(step(1, "Failed"))
    window.wait_until_gone("Error")

    window.press(step(2, "Done"))
    assert window.read("Output") == "168 997"
    assert window.read("Code") == PRIMES
    assert "The list has to be made first." in window.text()
    assert "Tokens: 100 read, 20 written" in window.text()
    window.press("What was sent to the model")
    assert "content: List the primes up to 1000" in window.read("Request")
    window.press("Copy: Request")
    window.wait(lambda: window.desktop.clipboard().decode() == server.bodies[1])
    window.keep_screenshot("chat-trace")


def test_chart_of_the_sample(window, server):
    server.play(run(PLOT, "測定局ごとに日平均を描きます。"), say(REPORT))
    window.start(*server.options)
    window.press("Plot PM2.5 over time for each station")
    window.find("Copy answer")
    window.find("Chart: PM2.5の日平均")
    assert "最も高いのは「中央」です。<b>HTML</b> と 出典 を含みます。" in window.text()
    assert re.search(r"\d+ rows × 28 columns · \S+", window.text())
    window.keep_screenshot("chat-chart")

    picture, table = window.app.home / "saved.png", window.app.home / "saved.csv"
    window.press("Save image")
    window.choose_file("Save file", picture, save=True)
    window.wait(lambda: picture.exists() and picture.read_bytes().endswith(b"IEND\xaeB`\x82"))
    window.press("Save daily.csv")
    window.choose_file("Save file", table, save=True)
    window.wait(lambda: table.exists() and table.read_text().startswith("年月日,"))

    window.press("Copy image")
    window.wait(lambda: window.desktop.clipboard("image/png").startswith(PNG))
    window.press("Enlarge the chart")
    window.press("Zoom in")
    window.find("Zoom out", is_pressable)
    window.keep_screenshot("chat-viewer")
    window.keys("Escape")
    window.wait_until_gone("Zoom in")

    # The chat comes back from the history even when its chart has been damaged on disk.
    window.press("New chat")
    window.wait_until_gone("Save image")
    for stored in window.app.data.rglob("*"):
        if stored.is_file() and stored.suffix == "" and stored.read_bytes().startswith(PNG):
            stored.write_bytes(PNG)
    window.press("History")
    window.find(re.compile("^Delete"))
    window.click("Plot PM2.5 over time for each station", is_row)
    window.find(re.compile(r"^Save chart.*\.png$"))
    assert "幹線道路の近く" in window.text()


def test_enter_with_an_input_method(window, server):
    server.play(say("Received."))
    # GTK 4.8 leaks a font description each time it lays out text that is being composed.
    window.app.env["ASAN_OPTIONS"] += ":detect_leaks=0"
    window.start(*server.options)
    window.click("Message")
    # The first Enter only confirms what the input method has composed.
    window.keys("ctrl+shift+u", "3", "0", "4", "2", "Return", "shift+Return", "b")
    window.wait(lambda: window.read("Message") == "あ\nb")
    assert not server.requests
    window.keys("Return")
    window.wait_for_text("Received.")
    assert server.last_message().endswith("あ\nb")
    assert window.read("Message") == ""


def test_long_unanswered_chat_reopens(window, server):
    server.play(*(say(f"Answer {n}.") for n in range(31)), Refusal(401, "no"), say("At last."))
    assert window.app.ask(server, *(f"Question {n}?" for n in range(32))).status == 1
    window.start(*server.options)
    window.press("History")
    window.click("Question 0?", is_row)
    window.press("Retry")
    window.find("At last.")
    window.find("Answer 2.")
    window.find("Show earlier messages")
    assert not window.find_all("Answer 1.")
    window.press("Show earlier messages")
    window.find("Answer 0.")
    # The earlier turns came in above, one by one, and the end stayed in view.
    window.wait_until_gone("Show earlier messages")
    assert not window.find_all("Go to the end")


def test_stop_and_retry(window, server):
    server.play(
        say("Let me think about", fault="hang"),
        Refusal(401, "wrong key"),
        say("Here it is."),
        Refusal(401, "wrong key"),
        say("```\nfirst\n```\n\n" + "".join(f"Line {n}\n\n" for n in range(3000))),
    )
    window.start(*server.options)
    window.ask("Think")
    window.wait_for_text("Let me think about")
    window.press(TRACE)
    window.find(step(1, "Working"))
    window.keep_screenshot("chat-streaming")

    window.press("Stop")
    window.press(step(1, "Stopped"))
    window.wait_for_text("Unfinished reply\nLet me think about")
    window.press("Continue")
    window.find("Choose a model", is_pressable)
    window.keep_screenshot("chat-failure")
    window.press("Retry")
    window.wait_for_text("Here it is.")
    assert not window.find_all("Retry")

    window.ask("Fail again")
    window.find("Retry")
    window.ask("Write a lot")
    window.find("Show more")
    assert not window.find_all("Retry")
    assert "Line 2999" not in window.text()


def test_continue_after_the_step_limit(window, server):
    # The model may still answer after its last step, but further code is not run.
    server.play(*(run(f"total = {'total + ' if n else ''}{n}") for n in range(13)))
    window.start(*server.options)
    window.ask("Add them up")
    window.wait_for_text("reached its limit of 12 steps")
    assert len(server.requests) == 13
    window.keep_screenshot("chat-step-limit")

    server.play(run("print('total', total)"), say("Added."))
    window.press("Continue")
    window.find("Added.")
    window.find(re.compile("^Trace: 13 steps"))
    assert "total 66" in server.last_message()
    assert "reached its limit" not in window.text()
    assert not window.find_all("Continue")


def test_attaching(window, server):
    server.play(say("Read."))
    sales = window.app.write("sales.csv", "shop,total\nnorth,3\nsouth,4\n")
    notes = window.app.write("notes.txt", "Totals are in thousands of yen.\n")
    empty = window.app.write("empty.csv", "")
    window.start(*server.options)

    window.press("Attach files")
    window.choose_file("Attach to Code Interpreter", empty)
    window.find(re.compile("empty.csv.*empty"))
    window.keep_screenshot("chat-refused")
    window.press("Choose another file…")
    window.choose_file("Attach to Code Interpreter", sales)
    window.wait_for_text("2 rows × 2 columns · UTF-8")
    assert "empty.csv" not in window.text()

    window.press("Ways to attach")
    window.keep_screenshot("chat-uses")
    window.press("Attach to chat")
    window.choose_file("Attach to chat", notes)
    window.find("Remove notes.txt")
    window.keep_screenshot("chat-chips")
    window.press("Remove sales.csv")
    window.wait_until_gone("sales.csv")

    window.ask("What is the unit?")
    window.wait_for_text("Read.")
    assert "thousands of yen" in server.bodies[0]
    assert "sales.csv" not in window.text().replace("Removed “sales.csv”", "")
