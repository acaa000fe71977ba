"""Choosing a model on a first start, and changing it later."""

import re

import pytest
from support.model_hub import THIRD, WEIGHTS, ModelHub
from support.scripted_server import MODEL, Refusal, run, say
from support.window import is_editable, is_pressable, is_row

KEY = "sk-right-key"


@pytest.fixture
def hub(window):
    server = ModelHub()
    window.app.env["HF_ENDPOINT"] = server.endpoint
    yield server
    server.close()


def choose_service(window, *keys):
    window.click("Service")
    window.find("Google Gemini")
    window.xdotool("key", "--delay", 60, *keys, "Return")
    window.wait_until_gone("Google Gemini")


def test_connection_to_a_server_that_names_a_parameter(window, server):
    refusal = Refusal(400, "Use 'max_completion_tokens' instead.")
    server.next_reply = lambda body, _: refusal if '"max_tokens"' in body else say("OK")
    window.start(*server.options)
    window.press("Change the model")
    window.press("On a server")
    choose_service(window, "End")
    window.set_text("Server address", server.endpoint)
    window.set_text("Model name", MODEL)
    window.press("Test connection")
    window.find("The connection works")


def test_first_start_with_a_server_and_a_wrong_key(window, server):
    server.key, server.models = KEY, [f"other-{n}" for n in range(9)] + [MODEL]
    window.start()
    window.find("Welcome to Sandtally")
    assert not window.find_all("Message", is_editable)

    window.press("On a server")
    window.wait_for_text("They are sent to OpenAI.")
    assert not window.find_all("Server address")
    window.keep_screenshot("openai")
    choose_service(window, "Down", "Down")
    window.wait_for_text("They are sent to Amazon Bedrock.")
    assert window.read("Region") == "us-east-1"
    window.keep_screenshot("bedrock")
    choose_service(window, "End")
    window.set_text("Server address", "https://models.example/v1")
    window.wait_for_text("leave this computer. They are sent to models.example.")
    window.set_text("Server address", server.endpoint)
    window.wait_for_text("This server is on this computer.")
    window.set_text("Key", "sk-wrong-key")
    window.press("List models")
    window.find("Could not list the models")

    window.set_text("Key", KEY)
    window.press("List models")
    window.find("other-0")
    window.keep_screenshot("models")
    window.set_text("Search the list", "SCRI")
    window.wait_until_gone("other-0")
    window.xdotool("key", "Return")
    window.wait(lambda: window.read("Model name") == MODEL)
    window.press("Test connection")
    window.find("The connection works")
    window.wait_for_text("kept only until Sandtally closes")
    window.keep_screenshot("works")
    window.press("Use this model")
    window.find("Prepared")
    window.wait_for_text("Your data stays on this computer.")

    # A mistyped key leaves the good one alone.
    window.press("Change the model")
    assert window.read("Server address") == server.endpoint
    assert window.read("Key") == ""
    window.set_text("Key", "sk-wrong-key")
    window.press("Use this model")
    window.find("Use it anyway")
    window.keep_screenshot("wrong-key")
    window.set_text("Key", "")
    window.press("Test connection")
    window.find("The connection works")

    window.click("Advanced")
    window.press("Forget the stored key")
    window.find("The key is forgotten")
    window.press("Test connection")
    window.wait_for_text("The server needs a key.")
    window.keep_screenshot("forgotten")
    window.set_text("Key", KEY)
    window.press("Use this model")
    window.wait_for_text("kept only until Sandtally closes")
    window.press("Use this model")
    window.wait_until_gone("Server address")
    server.play(say("Hello there."))
    window.ask("Hello")
    window.wait_for_text("Hello there.")

    # The key went with the program, so Prepare fails and leads back to the form.
    window.restart()
    window.press("Prepare")
    window.find("Could not prepare the agent")
    window.press("Choose a model")
    assert window.read("Server address") == server.endpoint

    window.quit()
    files = [path for path in window.app.home.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_waiting_for_a_busy_service_can_be_stopped(window, server):
    server.play(*[run("1 / 0")] * 3, Refusal(429, "Slow down", {"Retry-After": "110"}))
    window.start(*server.options[:-1], "large:cloud")
    window.wait_for_text("Your data is sent to Ollama Cloud.")
    window.ask("Divide.")
    window.find("Continue", is_pressable)
    window.open_additional_settings()
    window.press("May ask questions")
    window.find("Not saved")
    window.ask("Try again.")
    window.wait(lambda: re.search(r"again in \d+", window.text()))
    window.keep_screenshot("retrying")
    window.press("Stop")
    window.wait_until_gone("Stop", is_pressable)
    window.resize(360, 640)
    window.wait(lambda: window.width() <= 360)
    window.keep_screenshot("retry-stopped")
    assert len(server.requests) == 4


def test_download_fails_pauses_and_resumes(window, hub):
    window.start()
    window.find(re.compile(r"\(recommended\)"), is_row)
    window.wait_for_text("llama-server")
    window.keep_screenshot("welcome")
    # The smallest model is checked against the hub's checksum, so a stand-in file passes.
    window.click(re.compile(" 2B"))
    window.press(re.compile(r"^Download \(1\.3\sGB\)"))
    window.find("The download did not finish")
    window.wait_for_text("The connection was lost")
    window.keep_screenshot("download-failed")
    window.press("Use a server")
    window.find("Service")
    window.press("On this computer")

    window.press(re.compile("^Resume"))
    [partial] = window.app.data.glob("models/*.part")
    window.wait(lambda: partial.stat().st_size == 2 * THIRD)
    window.keep_screenshot("downloading")
    window.press("Pause")
    window.press(re.compile("^Resume"))

    # The model is chosen and Prepare is tried, which needs the missing program.
    window.find("Could not prepare the agent")
    window.press("Agent builder")
    window.wait_for_text("2B, on this computer")
    window.press("Agent builder")
    assert hub.starts == [0, THIRD, 2 * THIRD]
    assert partial.with_suffix("").read_bytes() == WEIGHTS

    window.press("Close")
    window.wait_until_gone("Could not prepare the agent")
    window.resize(360, 640)
    window.wait(lambda: window.width() <= 360)
    window.keep_screenshot("narrow-welcome")
    window.press("Choose a model file")
    window.choose_file("Choose a model file", window.app.write("R&D.gguf", WEIGHTS))
    window.press("Use this model")
    window.find("Could not prepare the agent")
    window.press("Agent builder")
    window.find(re.compile("R&D.*, on this computer"))
