import pytest

from afterwit.core.errors import InputError
from afterwit.models import ConfigurationError, Message, Request, ScriptedModel, Tokens

pytestmark = pytest.mark.anyio


def ask(role="generator", **options):
    return Request("12345", (Message("user", "1234567"),), role=role, **options)


async def test_each_role_plays_its_own_part():
    async def judge(request):
        return {"role": request.role}

    model = ScriptedModel({"generator": ["one", "two"], "judge": judge})
    replies = [await model.complete(ask(role)) for role in ("generator", "judge", "generator")]
    assert [reply.text for reply in replies] == ["one", '{"role": "judge"}', "two"]
    assert replies[0].tokens == Tokens(input=4, output=1)
    assert len(model.requests) == 3


@pytest.mark.parametrize("script", [[], {"judge": ["a"]}])
async def test_a_script_that_runs_out_ends_the_run(script):
    with pytest.raises(ConfigurationError, match="generator"):
        await ScriptedModel(script).complete(ask())


async def test_a_constraining_model_keeps_to_the_choices():
    model = ScriptedModel(["b", "c"], constrains=True)
    assert (await model.complete(ask(choices=("a", "b")))).odds == {"a": 0, "b": 1}
    with pytest.raises(ConfigurationError, match="choices"):
        await model.complete(ask(choices=("a", "b")))


async def test_bare_text_is_not_a_script():
    with pytest.raises(InputError):
        ScriptedModel("yes")
