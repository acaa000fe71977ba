"""Running a chat's steps on a new file, with no model."""

import re

from support.scripted_server import run, say
from support.window import is_pressable

JANUARY = "day,shop,sales\n2024-01-05,North,100\n2024-01-20,South,250\n"
FEBRUARY = "day,shop,sales,note\n2024-02-03,North,7,a\n2024-02-09,West,30,b\n"


def test_steps_are_repeated_for_a_scheduled_job(app, server):
    server.play(
        run("print('never again'); df.wrong"),
        run("df = tables['jan.csv'].query('sales > 10'); oops"),
        run("import os; df.loc[df.sales > 1000, 'sales'] = 30; df['Sales']"),
        run("print('total', df.sales.sum(), 'of', len(os.popen('cat input/j*').readlines()) - 1)"),
        say("January made 350."),
        run("assert df.sales.max() < 900\ndf.plot.bar('shop', 'sales')\ndf[df.shop != 'South']"),
        say("North made 100."),
    )
    app.ask(server, "--attach", app.write("jan.csv", JANUARY), "Total?", "The rest?")
    n_requests = len(server.requests)

    refused = app.run("replay", "--attach", app.write("bad.csv", "day,store,sales\n1,a,much\n"))
    assert (refused.status, refused.stdout) == (2, "")
    assert "use: “shop”" in refused.stderr and "“sales” (numbers → text)" in refused.stderr
    assert len(list(app.data.glob("conversations/*"))) == 1

    failed = app.run("replay", "--attach", app.write("big.csv", JANUARY.replace("250", "999")))
    assert failed.status == 1 and "Step 4 of 4 failed" in failed.stderr
    assert failed.stdout == "# Total?\ntotal 1099 of 2\n# The rest?\n"

    # The latest chat is now the one that failed, and it still knows every step.
    february = app.write("2月.csv", FEBRUARY.replace("30", "9999"))
    done = app.run("replay", "--json", "--attach", february, "--out", "out")
    assert done.status == 0 and not done.answers
    assert done.results[2]["executionOutput"] == "total 30 of 2\n"
    assert sorted(path.suffix for path in (app.home / "out").iterdir()) == [".csv", ".png"]
    lacking, added = done.notices("replay-warning")
    assert "“South”" in lacking and "“2月.csv” has new columns: “note”" in added
    assert len(server.requests) == n_requests
    assert app.run("export", "again.html").status == 0
    report = (app.home / "again.html").read_text()
    assert "Step 4" in report and ": Step" not in report

    server.play(run("df.sales.sum(), tables['2月.csv'] is tables['jan.csv']"), say("Fine."))
    assert app.ask(server, "--continue", "And now?").answers == ["Fine."]
    assert server.last_message() == "(30, True)\n"
    assert not re.search("350|made 100|never again", server.bodies[-1])
    roles = [message["role"][0] for message in server.requests[-1]["messages"]]
    assert "".join(roles) == "suatatatuatuat"


def test_retyped_rows_do_not_pass_for_the_new_file(app, server):
    server.play(run("print(sum([100, 250]))"), *[say("Done.")] * 2)
    app.ask(server, "--attach", app.write("jan.csv", JANUARY), "Total?")

    again = app.run("replay", "--attach", app.write("feb.csv", FEBRUARY))
    assert again.status == 1 and "No step read “feb.csv”" in again.stderr


def test_warnings_about_the_calculation_come_again(app, server):
    taxed = run("df['sales'] *= 1.08\nprint(round(df.sales.sum()))")
    server.play(taxed, taxed, say("It is 408."))
    server.play(run("yen = df.sales.sum() * 137.5\nprint(round(yen))"), say("It is 56,133."))
    server.play(run("print(round(yen / 2))"), say("It is as printed."))
    app.ask(server, "--attach", app.write("jan.csv", JANUARY), "With 8% tax?", "Yen?", "Half?")

    def list_warnings(name):
        table = app.write(name, JANUARY.replace("100", "70"))
        return app.run("replay", "--json", "--attach", table).notices("replay-warning")

    twice, assumed = list_warnings("feb.csv")
    assert re.match(r"By step 2, .* twice: sales\.", twice)
    assert re.match(r"Step 3 calculates .* chose itself .*: 137\.5\.", assumed)
    assert list_warnings("mar.csv") == [twice, assumed]

    # A further step makes the chat give its method anew.
    server.play(run("print(len(df))"), say("There are 2."))
    app.ask(server, "--continue", "Rows?")
    assert list_warnings("apr.csv") == [twice, assumed]

    server.play(run("print(round(yen))"), say("It is as printed."))
    assert "137.5" in app.ask(server, "--continue", "Yen?").notices("assumed-number")[0]


def test_an_analysis_is_kept_and_run_in_the_window(window, server):
    def choose(item):
        window.press("Main menu")
        window.press(item)

    app = window.app
    server.play(
        run("print('South:', df[df.shop == 'South'].sales.sum(), 'of', df.sales.sum())"),
        say("South made 250."),
    )
    window.start(*server.options, app.write("jan.csv", JANUARY))
    window.ask("How did South do?")
    window.wait_for_text("South made 250.")

    choose("Keep this analysis…")
    window.set_text("Name of the analysis", "<b>Monthly")
    window.keep_screenshot("replay-keep")
    window.press("Keep")
    window.press("Show")
    window.press("Rename “<b>Monthly”")
    window.set_text("Name of the analysis", "月次")
    window.press("Rename")
    window.find("Run “月次”")
    window.keep_screenshot("replay-kept")

    # This time with no model.
    window.quit()
    window.start()
    choose("Kept analyses")
    window.press("Run “月次”")
    window.choose_file("Run on a new file", app.write("feb.csv", FEBRUARY))
    window.wait_for_text("Finished 1 step. Read the 2 warnings")
    assert window.read("Output") == "South: 0 of 37"
    assert "The steps look for “South”" in window.text() and "250" not in window.text()
    assert not window.find_all(re.compile("^(Edit|Regenerate|Retry|Continue)"), is_pressable)
    window.keep_screenshot("replay-done")

    choose("Kept analyses")
    window.press("Delete “月次”")
    window.press("Delete")
    window.wait_for_text("No kept analyses")
    assert app.run("replay", "--analysis", "月次", "--attach", "feb.csv").status == 2
