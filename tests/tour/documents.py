"""The tour's way from adding documents to a cited passage. The documents are synthetic."""

from support.office import pdf
from support.scripted_server import Reply, say

STORIES = {
    "en": {
        "documents": {
            "glossary.md": "# Glossary\n\n## Daily mean\n\nThe mean of a day's hourly values.\n",
            "reporting rules.pdf": pdf(
                "Reporting rules", "", "Report a daily mean above 35 as high."
            ),
        },
        "about": "For terms and limits",
        "question": "When does a day count as high?",
        "query": "daily mean",
        "answer": "A day counts as high when its mean is above **35** [reporting rules.pdf, p. 3]. "
        "That is the mean of its hourly values [glossary.md].",
        "invented": "Such days are listed each month [reporting rules.pdf, p. 7].",
    },
    "ja": {
        "documents": {
            "用語集.md": "# 用語集\n\n## 日平均値\n\nその日の毎時の測定値を平均した値。\n",
            "報告の手引き.txt": "日平均値が35を超えた日は、高濃度日として報告する。\n",
        },
        "about": "用語や基準を調べるとき",
        "question": "高濃度日の基準は？",
        "query": "日平均値",
        "answer": "日平均値が**35**を超えた日です【報告の手引き.txt】。"
        "日平均値は、その日の測定値の平均です【用語集】。",
        "invented": "毎月まとめて報告します【報告の手引き.txt 7ページ】。",
    },
}


def cite_documents(tour):
    window, story = tour.window, STORIES[tour.variant.split("-")[0]]
    folder = window.app.folder("documents")
    for name, content in story["documents"].items():
        window.app.write(f"documents/{name}", content)

    tour.press("New chat")
    if tour.variant.endswith("narrow"):
        tour.press("Agent builder")
    tour.press("Add documents")
    window.choose_all_files(tour.say("Add documents"), folder)
    if tour.variant.startswith("en"):
        tour.visit("documents-warning", "Some documents were read only in part")
    window.set_text(tour.say("When to search them"), story["about"])
    window.set_text(tour.say("Try a search"), story["query"])
    tour.visit("documents-found", "What the agent would find", "Search the documents")
    window.xdotool("mousemove", 150, 110, "click", "--repeat", 8, "--delay", 50, 5)
    tour.shoot("documents")
    tour.press("Prepare")
    window.find(tour.say("Prepared"))

    search = Reply("", [("search_documents", {"query": story["query"]})])
    tour.server.play(search, say(f"{story['answer']}\n\n{story['invented']}"))
    window.set_text(tour.say("Message"), story["question"])
    tour.press("Send")
    window.find(tour.say("Copy answer"))
    tour.shoot("cited")
    window.press(tour.say("Show the passage from %s") % next(iter(story["documents"])))
    tour.visit("passage", "What the agent read")
    window.xdotool("mousemove", 150, 110, "click", "--repeat", 20, "--delay", 5, 4)
    tour.press("New chat")
    window.wait_until_gone(tour.say("Copy answer"))
