import asyncio
import json
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from afterwit.core.errors import InputError
from afterwit.models import Client, Message, Meter, Reply, Request, ScriptedModel, UnusableReplyError


class Edit(BaseModel):
    op: Literal["add"]
    title: str = Field(max_length=200)
    note: str | None = None


class Edits(BaseModel):
    ops: list[Edit] = []


def edits(title):
    return json.dumps({"ops": [{"op": "add", "title": title}]})


def read(model, shape=Edits):
    return asyncio.run(Client(model, Meter()).structured(Request("s", (Message("user", "q"),)), shape))


@pytest.mark.parametrize(
    "text",
    [
        f"Filling {{slot}} now: {edits('final')} done {{ok}} {{}}",
        f"<think>{edits('draft')}</think>{edits('final')}",
        f"maybe {edits('draft')[:20]}\n</think>\n{edits('final')}",
        f"First {edits('draft')}, or better:\n```json\n{edits('final')}\n```",
    ],
)
def test_the_final_object_is_read(text):
    assert read(ScriptedModel([Reply(text)])).ops[0].title == "final"


@given(st.text(max_size=50) | st.sampled_from(["a</think>b", "<think>", '}{"ops": []}']))
def test_any_text_survives_inside_a_value(title):
    assert read(ScriptedModel([edits(title)])).ops[0].title == title


@pytest.mark.parametrize(
    "text",
    [
        edits("cut off here")[:-8],
        edits("inner object whole")[:-2],
        edits("draft") + ' Rather: {"op',
        edits("draft") + ' Rather: {"ops": [,]}',
        edits("\ud800"),
        '{"ops": [{"op": "add", "title": "\ud800"}]}',
        edits("x" * 201),
        '[{"op": "add", "title": "no wrapper"}]',
        '{"ops":' + "[" * 5000 + "]" * 5000 + "}",
        "Nothing to learn.",
    ],
    ids=lambda text: ascii(text[:50]),
)
def test_an_invalid_reply_is_asked_for_again_and_then_fails_visibly(text):
    model = ScriptedModel(lambda request: text)
    with pytest.raises(UnusableReplyError, match="no valid JSON"):
        read(model)
    assert len(model.requests) == 3


def test_the_model_is_told_what_to_mend():
    model = ScriptedModel([{"ops": [{"op": "add"}]}, edits("mended")])
    assert read(model).ops[0].title == "mended"
    assert "ops.0.title: Field required" in model.requests[1].messages[-1].content


def test_the_schema_is_flat_closed_and_all_required():
    model = ScriptedModel([{"ops": []}])
    read(model)
    edit = {
        "type": "object",
        "properties": {
            "op": {"type": "string", "enum": ["add"]},
            "title": {"type": "string"},
            "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        },
        "required": ["op", "title", "note"],
        "additionalProperties": False,
    }
    assert model.requests[0].schema == {
        "type": "object",
        "properties": {"ops": {"type": "array", "items": edit}},
        "required": ["ops"],
        "additionalProperties": False,
    }


class Tree(BaseModel):
    children: "list[Tree]"


class Free(BaseModel):
    counts: dict[str, int]


@pytest.mark.parametrize("shape", [Tree, Free])
def test_a_shape_that_cannot_be_strict_is_refused(shape):
    with pytest.raises(InputError, match=shape.__name__):
        read(ScriptedModel([]), shape)
