"""OpenTelemetry spans, named after the GenAI conventions. Params, payloads and messages stay out of them."""

from typing import TYPE_CHECKING

from afterwit.kernel.call import Call
from afterwit.kernel.middleware import Middleware, Step

if TYPE_CHECKING:
    from opentelemetry.trace import TracerProvider


def trace_calls(tracer_provider: "TracerProvider | None" = None) -> Middleware:
    """Middleware that gives each call an `execute_tool` span, the parent of any that the tool starts."""
    from opentelemetry import trace

    tracer = trace.get_tracer("afterwit.kernel", tracer_provider=tracer_provider)

    def traced(call: Call) -> Step:
        name = f"execute_tool {call.tool.name}" if call.tool else "execute_tool"
        attributes = {"gen_ai.operation.name": "execute_tool", "afterwit.request_id": call.request_id}
        if call.tool:
            attributes["gen_ai.tool.name"] = call.tool.name
        with tracer.start_as_current_span(name, attributes=attributes) as span:
            envelope = yield
            for field, value in envelope["execution"].items():
                if value is not None:
                    span.set_attribute(f"afterwit.execution.{field}", value)
            if envelope.error is not None and envelope.status != "degraded":
                span.set_attributes({"error.type": envelope.error.code, "afterwit.error.kind": envelope.error.kind})
                span.set_status(trace.StatusCode.ERROR)
            return envelope

    return traced
