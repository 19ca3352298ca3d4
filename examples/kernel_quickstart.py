"""One tool and its envelope. This needs only the standard library."""

import json

from afterwit.kernel import ACTKernel, tool


@tool(name="weather.get_current", timeout_ms=1500, rate_limit=5, description="A made-up weather report")
def get_weather(params):
    return {"city": params.get("city", "Beijing"), "temperature": 22, "condition": "sunny"}


if __name__ == "__main__":
    with ACTKernel() as kernel:
        kernel.register(get_weather)
        print(json.dumps(kernel.dispatch("weather.get_current", {"city": "Oslo"}).to_dict(), indent=2))
