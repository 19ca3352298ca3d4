import asyncio

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from afterwit.kernel import ACTPermissionError, DefinitionError, trace_calls


def test_middleware_nests_in_order_and_may_edit_params_and_results(kernel, send):
    def wrapping(mark):
        def wrap(call):
            call.params["text"] += mark
            envelope = yield
            return call.answer(envelope.payload + mark)

        return wrap

    kernel.register(lambda params: params["text"] + "|", "a")
    kernel.use(wrapping("1"))
    kernel.use(wrapping("2"))
    params = {"text": ""}
    assert send(kernel, "a", params).payload == "12|21"
    assert params == {"text": ""}


def test_middleware_sees_calls_that_were_turned_away(kernel):
    seen = []

    @kernel.use
    def audit(call):
        envelope = yield
        seen.append((call.tool and call.tool.name, call.params, envelope.error.code))

    kernel.register(lambda: 1, "a")
    kernel.dispatch("b", {"n": 1})
    kernel.dispatch("a", "{broken")
    assert seen == [(None, {"n": 1}, "routing.not_found"), ("a", {}, "validation.invalid_params")]


def test_middleware_can_answer_or_refuse_without_the_tool(kernel):
    @kernel.use
    def gatekeeper(call):
        if call.caller == "mock":
            return call.answer("pretend")
        if call.caller == "banned":
            raise ACTPermissionError("Banned.")
        yield

    kernel.register(lambda: "real", "a")
    assert [kernel.dispatch("a", caller=name).payload for name in ("mock", "ann")] == ["pretend", "real"]
    assert kernel.dispatch("a", caller="banned").error.code == "permission.denied"


def test_a_broken_middleware_withholds_the_payload_but_tells_what_ran(kernel):
    @kernel.use
    def redact(call):
        yield
        raise ValueError("bug")

    kernel.register(lambda: "secret", "a")
    envelope = kernel.dispatch("a")
    assert (envelope.error.code, envelope.payload, envelope.outcome) == ("internal.error", None, "completed")


def test_a_plain_function_is_not_a_middleware(kernel):
    with pytest.raises(DefinitionError, match="generator"):
        kernel.use(lambda call, proceed: proceed(call))


@pytest.fixture
def tracing(kernel):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    kernel.use(trace_calls(provider))
    return provider.get_tracer("test"), exporter


def test_a_span_covers_the_call_and_holds_none_of_its_content(kernel, send, tracing):
    tracer, exporter = tracing

    def lookup(params):
        tracer.start_span("query").end()
        raise ConnectionError(params["secret"])

    kernel.register(lookup, "db.lookup")
    send(kernel, "db.lookup", {"secret": "hunter2"})
    query, span = exporter.get_finished_spans()
    assert (span.name, query.parent.span_id) == ("execute_tool db.lookup", span.context.span_id)
    assert span.attributes["gen_ai.tool.name"] == "db.lookup"
    assert (span.attributes["error.type"], span.status.is_ok) == ("tool.unavailable", False)
    assert "hunter2" not in span.to_json()


@pytest.mark.anyio
async def test_a_cancelled_call_ends_its_span(kernel, tracing):
    kernel.register(asyncio.Event().wait, "a")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(kernel.adispatch("a"), 0.01)
    assert [span.name for span in tracing[1].get_finished_spans()] == ["execute_tool a"]
