"""Putting an agent's tests straight into the database."""

import contextlib
import json
import sqlite3


def query(app, sql, *parameters):
    database = sqlite3.connect(app.data / "sandtally.db")
    with contextlib.closing(database), database:
        return database.execute(sql, parameters).fetchall()


def store_tests(app, *tests):
    """For the built-in agent, whose version 1 says "Old" and whose draft says "New"."""
    assert app.run("test", "Data analyst").status == 2
    old, new = (
        json.dumps({"agentName": "Sales", "codeInterpreter": False, "instruction": word})
        for word in ("Old", "New")
    )
    query(app, "UPDATE agents SET saved = ?1, prepared = ?1", new)
    query(app, "INSERT INTO versions VALUES ('data-analyst', 1, '', 0, ?)", old)
    for number, test in enumerate(tests):
        query(
            app, "INSERT INTO tests VALUES (?, 'data-analyst', ?)", f"t{number}", json.dumps(test)
        )
