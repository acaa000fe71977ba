"""The check of an answer: its numbers, its links, and whether the attachment was read."""

import json
import re
import signal
import socket

import pytest
from support.app import wait_until
from support.scripted_server import SENT_BACK, Refusal, run, say
from support.window import is_editable

SALES = "region,amount\n" + "".join(f"r{n % 3},{n}\n" for n in range(100, 400))


@pytest.fixture
def server(server):
    server.insists = False
    return server


def talker(app):
    agent = {"agentName": "Talker", "codeInterpreter": False}
    return "--agent", app.write("agent.json", json.dumps(agent))


def test_number_goes_back_once_and_is_then_marked(app, server):
    server.play(run("print(3 * 5)"), say("It is 17."), say("Still 17."))
    server.play(say("Twice is 30."), run("print(15 * 2)"), say("Twice is 30, then."))
    server.play(say("Thrice is 46."), run("print(46)"), say("Thrice is 46."))
    server.play(say("Half is 8.5."), run("1 / 0"), run("2 / 0"), run("3 / 0"))

    done = app.ask(server, "--max-steps", 2, "How many?", "Twice?", "Thrice?", "Half?")

    assert done.status == 0
    assert done.answers == ["Still 17.", "Twice is 30, then.", "Thrice is 46.", "Half is 8.5."]
    assert server.last_message(2).startswith(f"{SENT_BACK}: 17\nRun code")
    marked = [
        text.split("not found in any output: ")[1] for text in done.notices("unsupported-number")
    ]
    assert marked == ["17", "46", "8.5"]
    assert "limit of 2 steps" in done.notices("draft-kept")[0]


def test_retyped_rows_and_a_report_that_was_never_written(app, server):
    server.play(run("rows = [100, 101, 102]\nprint(len(rows))"), say("There are 3 orders."))
    server.play(run("open('made.txt', 'w').write(str(len(df)))"))
    server.play(say("See [this](sandbox:/mnt/data/made.txt) and [that](sandbox:/report.xlsx)."))
    server.play(run("open('input/notes.bin', 'rb').read()"), say("notes.bin is short."))
    files = ("--attach", app.write("notes.bin", b"\0\1"), "--attach", app.write("s.csv", SALES))

    done = app.ask(server, *files, "How many orders?", "Write a report", "And the notes?")

    [unread] = done.notices("attachment-unread")
    [missing] = done.notices("missing-file")
    assert "never read by any step" in unread and "s.csv" in unread
    assert missing.endswith("not created: report.xlsx")
    assert len(done.events("notice")) == 2


def test_failed_second_request_keeps_the_first_answer(app, server):
    server.play(say("It is 17."), Refusal(400, "no more"), say("Fine."))

    done = app.run("ask", *server.options, *talker(app), "How many?", "Sure?")

    assert (done.status, done.stdout) == (0, "It is 17.\nFine.\n")
    assert "not found in any output: 17" in done.stderr and "no more" in done.stderr
    assert "You cannot run code" in server.last_message(1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["stop", "crash"])
def test_chat_goes_on_after_a_break_at_the_draft(app, server, stop):
    server.play(say("It is 17."), say("Well", fault="hang"), say("Fine."))
    process = app.start("ask", *server.options, *talker(app), "How many?")
    wait_until(lambda: len(server.requests) == 2)
    process.send_signal(stop)

    assert process.communicate()[0] == ""
    assert app.ask(server, *talker(app), "--continue", "Never mind").answers == ["Fine."]
    assert server.requests[-1]["messages"][-2]["content"] == "It is 17."


def test_marks_in_the_window(window, server):
    def selected_output():
        for node in window.find_all("Output", is_editable):
            if (text := node.queryText()).getNSelections():
                return text.getText(*text.getSelection(0))
        return None

    def follow_link(start, key="shift+Tab"):
        window.tab_to(re.compile(f"^{start}"), key)
        window.keys("ctrl+a", "Tab", "Return")

    with socket.create_server(("127.0.0.1", 0)) as pictures:
        remote = f"http://127.0.0.1:{pictures.getsockname()[1]}"
        answer = (
            "The mean is **14.2**, and the peak 17.\n\n"
            "|Station|Mean|\n|-|-:|\n|Port|14.2|\n|Hill|9.9|\n\n"
            f"Web: [source]({remote}/page) ![picture]({remote}/a.png)\n\n"
            "Files: [notes](notes.txt) and [report](report.xlsx)."
        )
        code = (
            "open('notes.txt', 'w').write('kept')\nprint('row\\n' * 40, 'mean', 99.6 / 7, '\\nend')"
        )
        server.play(run(code), say("Noted.\n\n" * 12), say("A draft with 17."), say(answer))
        window.start(*server.options)
        window.ask("Work it out")
        window.find("Copy answer")
        window.ask("Report")
        window.wait_for_text("not found in any output: 17; 9.9")
        shown = window.text()
        assert "the peak 17\u202f⚠" in shown and "not created: report.xlsx" in shown
        assert "A draft" not in shown
        window.keep_screenshot("check-marks")

        follow_link("Web:")
        window.wait_for_text(f"{remote}/page")
        window.keys("Escape")
        window.wait_until_gone("Open this web address?")
        follow_link("Files:", "Tab")
        window.choose_file("Save file", saved := window.app.home / "saved.txt", save=True)
        window.wait(lambda: saved.exists() and saved.read_text() == "kept")

        follow_link("The mean is")
        assert window.wait(selected_output).startswith(" mean 14.228")
        window.keep_screenshot("check-source")

        window.press(re.compile("^Trace: 2 steps"))
        window.press(re.compile(r"^Step 1: .*\(Sent back\)$"))
        window.wait_for_text("Draft\nA draft with 17")

        pictures.setblocking(False)
        with pytest.raises(BlockingIOError):
            pictures.accept()


def assumed(done):
    return [re.search(r"itself: (.*)\. Check", text)[1] for text in done.notices("assumed-number")]


@pytest.mark.parametrize(
    ("question", "factor", "expected"),
    [
        ("In yen?", "150", ["150"]),
        ("With tax?", "1.1", ["1.1"]),
        ("With tax, in yen?", "1.1 * 148.5", ["1.1; 148.5"]),
        ("At 150 yen, with tax?", "150 * 1.07", ["1.07"]),
        ("With 7% tax?", "1.07", []),
        ("With 7% tax?", "107 / 100", []),
        ("消費税７％、２割引きでは？", "(1 + 0.07) * 0.8", []),
        ("At 151.2534 yen?", "151.25", []),
    ],
)
def test_factor_that_nobody_gave_is_reported(app, server, question, factor, expected):
    server.play(run(f"rate = {factor}\nprint(rate, len(df) * rate)"), say("It is as printed."))

    done = app.ask(server, "--attach", app.write("s.csv", "shop,usd\nA,3\nB,4\n"), question)

    assert (done.status, assumed(done)) == (0, expected)


def test_assumed_factor_counts_only_where_the_answer_rests_on_it(app, server):
    guess = run("yen = df.usd.sum() * 150\nprint(yen)")
    server.play(guess, run("print(len(df))"), say("That is 1,050 yen."))
    server.play(run("print(yen / 2)"), say("Half is 525."))
    server.play(run("print(df.usd.sum())"), say("That is 7 dollars."))
    server.play(run("print(df.usd.sum() * 149)"), run("print(df.usd.max())"), say("B has 4."))
    server.play(run("print(yen)"), say("Still 1,050 yen."))
    table = app.write("s.csv", "shop,usd\nA,3\nB,4\n")

    done = app.ask(server, "--attach", table, "In yen?", "Half?", "Dollars?", "Top?", "Use 150")

    assert len(done.answers) == 5
    assert assumed(done) == ["150", "150"]


def test_assumed_factor_is_shown_in_the_window(window, server):
    server.play(run("print(np.arange(4).sum() * 137.5)"), say("That is 825 yen."))
    window.start(*server.options)

    window.ask("In yen?")

    window.wait_for_text("that the agent chose itself: 137.5.")
    window.keep_screenshot("check-assumed")


TAXED = run("df['price'] = df['price'] * 1.08\nprint(round(df.price.sum()))")


def test_change_that_was_made_twice_is_reported_until_it_is_mended(app, server):
    afresh = "tables.pop('s.csv'); df = tables['s.csv']"
    server.play(TAXED, say("It is 999."), TAXED, say("It is 350."))
    server.play(run("print(len(df))"), say("There are 2."))
    server.play(run("print(round(df.price.max()))"), say("It is 233."))
    server.play(run(f"{afresh}\nprint(round(df.price.sum() * 1.08))"), say("It is 324."))
    table = app.write("s.csv", "shop,price\nA,100\nB,200\n")

    done = app.ask(server, "--attach", table, "With 8% tax?", "Rows?", "Top?", "Total again?")

    assert done.answers == ["It is 350.", "There are 2.", "It is 233.", "It is 324."]
    warnings = done.notices("repeated-change")
    assert [": price. Unless you asked" in text for text in warnings] == [True, True]
    assert afresh in str(server.requests[3])


def test_change_that_was_made_twice_is_shown_in_the_window(window, server):
    twice = run("df['<b>単価'] *= 2\nprint(df.sum().sum())")
    server.play(run("df = pd.DataFrame({'<b>単価': [15, 20]})"), twice, twice, say("It is 140."))
    window.start(*server.options)

    window.ask("Doubled?")

    window.wait_for_text("as if adding a tax twice: <b>単価. Unless")
    window.keep_screenshot("check-repeated")


def test_repeated_change_and_its_repair_outlast_the_program(app, server):
    afresh = run("tables.pop('s.csv'); df = tables['s.csv']\nprint(df.price.sum())")
    server.play(TAXED, say("It is 324."), TAXED, say("It is 350."), afresh, say("It is 300."))
    server.play(run("print(tables['s.csv'].price.max(), df is tables['s.csv'])"), say("It is 200."))
    app.ask(server, "--attach", app.write("s.csv", "shop,price\nA,100\nB,200\n"), "With 8% tax?")

    later = [app.ask(server, "--continue", asked) for asked in ("Again?", "Without?", "Top?")]

    assert [len(done.notices("repeated-change")) for done in later] == [1, 0, 0]
    assert server.last_message() == "200 True\n"


def test_repair_of_a_repeated_change_reads_the_new_file_when_run_again(app, server):
    total = "print(round(df.price.sum() * 1.08))"
    server.play(TAXED, TAXED, run(f"tables.pop('s.csv'); df = tables['s.csv']\n{total}"))
    server.play(say("It is 324."))
    app.ask(server, "--attach", app.write("s.csv", "shop,price\nA,100\nB,200\n"), "With 8% tax?")

    again = app.run("replay", "--json", "--attach", app.write("t.csv", "shop,price\nA,1000\n"))

    assert (again.status, again.results[-1]["executionOutput"]) == (0, "1080\n")
