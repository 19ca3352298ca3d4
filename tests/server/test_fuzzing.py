"""Requests generated from the OpenAPI document. For a longer run, set FUZZ_EXAMPLES, and perhaps FUZZ_POSTGRES."""

import os
from collections import Counter
from dataclasses import replace
from traceback import extract_tb

import schemathesis
from schemathesis.engine import Status, events, from_schema

from tests.server.harness import UNLIMITED, Served

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))
SIGNING_OUT = r"/auth/(logout|devices/)"  # these go last, since they take the token away


def test_no_generated_request_is_a_server_error(tmp_path, folder, request, caplog):
    database = request.getfixturevalue("postgres")() if os.environ.get("FUZZ_POSTGRES") else None
    with Served(tmp_path / "server", limits=replace(UNLIMITED, waiting_seconds=0), database_url=database) as served:
        project = served.project()
        lesson = project.add("Rotate the refresh token.").id
        project.create_prompt("support", "Help with {{product}}.")
        episode = project.learn("Rotate a token", success=True, reflect=False).recorded[0].episode
        token = served.person().token
        known = {"slug": "support", "lesson": lesson, "episode": episode, "trace_id": episode}
        config = schemathesis.Config.from_dict(
            {
                "seed": 0,
                "base-url": served.url,
                "headers": {
                    "Authorization": f"Bearer {token}",
                    "X-ACE-Project": "shop",
                    "X-ACE-Org": "acme",
                },
                "parameters": {f"path.{name}": value for name, value in known.items()},
                "max-redirects": 0,
                "checks": {"enabled": False, "not_a_server_error": {"enabled": True}},
                "phases": {"enabled": False, "fuzzing": {"enabled": True}, "coverage": {"enabled": bool(EXAMPLES)}},
                "generation": {"max-examples": EXAMPLES or 3, "database": "none", "no-shrink": True},
                "suppress-health-check": ["all"],
            }
        )
        schema = schemathesis.openapi.from_dict(served.app.openapi(), config=config)
        seen = list(from_schema(schema.exclude(path_regex=SIGNING_OUT)).execute())
        assert served.client(token).get("/api/v1/org/members").is_success
        seen += from_schema(schema.include(path_regex=SIGNING_OUT)).execute()

    ran = [event for event in seen if isinstance(event, events.ScenarioFinished)]
    statuses = [call.response.status_code for event in ran for call in event.recorder.interactions.values()]
    print(Counter(statuses))
    faults = {(repr(it.exc_info[1])[:200], str(extract_tb(it.exc_info[2])[-1])) for it in caplog.records if it.exc_info}
    print(*faults, *{it.fields["problem"] for it in caplog.records if it.msg == "unavailable"}, sep="\n")
    assert [repr(event.value) for event in seen if isinstance(event, events.NonFatalError)] == []
    assert [event.label for event in ran if event.status == Status.FAILURE] == []
    assert sum(status < 300 for status in statuses) > 100
