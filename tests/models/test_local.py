"""The plumbing of a real local model. It is the smallest one, so nothing here is about the quality of its answers."""

import asyncio
import json

import pytest

from afterwit import RunError
from afterwit.models import Message, Request, TooLargeError, ToolDefinition, UnusableReplyError, open_model

SPEC = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def complete(text, **options):
    return asyncio.run(open_model(SPEC).complete(Request("Be brief.", (Message("user", text),), **options)))


def test_it_keeps_to_choices_schemas_and_tools_and_reports_what_it_cannot_do(capfd):
    """One test, so that the weights load once however the suite is shared out."""
    choices = ("card (lost?)", "card|stolen", "café", "card")
    reply = complete("My card is lost.", choices=choices)
    assert reply.text in choices
    assert set(reply.odds) == set(choices)
    assert sum(reply.odds.values()) == pytest.approx(1)
    assert reply.tokens.input > 10

    # The model would go on after either of these, so the grammar has to stop it.
    assert complete("Tell a story.", choices=("Once upon a", "There was a"), max_tokens=8).text.endswith(" a")

    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    schema["additionalProperties"] = False
    assert json.loads(complete("Is water wet?", schema=schema).text)["ok"] in (True, False)

    reply = complete("Check it.", tools=(ToolDefinition("check", "Check.", schema),), choices=("yes", "no"))
    assert reply.text in ("yes", "no") or reply.tool_calls[0].name == "check"

    with pytest.raises(UnusableReplyError, match="cut off"):
        complete("Write a long story about the sea.", max_tokens=2)
    with pytest.raises(TooLargeError):
        complete("word " * 9_000)
    assert open_model(SPEC).small
    assert capfd.readouterr().out == ""


def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(RunError, match="could not be loaded"):
        asyncio.run(open_model(f"local:{tmp_path}").complete(Request("", (Message("user", "Hello"),))))
