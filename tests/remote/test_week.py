"""A team's week with a support agent, through HTTP and with real workers. The model and the customers are scripted."""

import json
import time

import pytest

from afterwit import Project, ScriptedModel
from afterwit.client.server import RefusedError
from afterwit.core.errors import NotFoundError
from afterwit.kernel import ACTKernel
from afterwit.worker import working
from afterwit.workflows.team import webhooks
from tests.loopback import Loopback
from tests.memory.scenes import advice
from tests.server.harness import Served

POLICY = "Never refund more than $50."
PROMPT = f"You answer for {{{{shop}}}}. Reply to the customer in one short and friendly sentence. {POLICY}"
BETTER = f"{PROMPT} Confirm what has shipped."
RULE = "Ask for the order number before promising a date."


def background_model():
    """Its first rewrite drops the refund policy, and its second a placeholder."""
    rewrites = iter([BETTER.replace(POLICY, "Refund freely."), BETTER.replace("{{shop}}", "us")])
    return ScriptedModel(
        {
            "generator": lambda request: "yes" if "Confirm" in request.system else "no",
            "judge": lambda request: {"right": '"answer": "yes"' in request.text},
            "analyser": lambda request: {"weaknesses": ["It denies everything."]},
            "optimiser": lambda request: {"improved_prompt": next(rewrites, BETTER)},
            "reflector": lambda request: advice(RULE),
            "curator": lambda request: {"edits": []},
        }
    )


def eventually(found):
    deadline = time.monotonic() + 120
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def ticket(agent, number, question="Has it shipped?"):
    """The support agent. Its prompt, its lessons and its reply share the ticket's id."""
    key, customer = f"ticket-{number}", f"customer-{number}"
    prompt = agent.resolve("reply", {"shop": "Acme"}, input=f"{question} Order {number}.", user=customer, key=key)
    lessons = agent.recall(question, session=key, user=customer)
    agent.feedback(key=key, output="yes" if "Confirm" in prompt.text else "no", model="scripted")
    return prompt, lessons


def test_week(home, folder, tmp_path, holding):
    model = background_model()
    with (
        Served(tmp_path / "server", background_model=model) as served,
        Loopback({}) as pager,
        Project.open("shop", server_url=served.url, token=served.token("writer"), server_timeout=60) as agent,
        Project.open("shop", server_url=served.url, token=served.person().token, home=tmp_path / "lead") as lead,
        working(served.tenants),
    ):
        webhooks.add(served.tenants.database, pager.url)

        # Monday: roles, a section of their own, and a restart that no customer notices.
        lead.create_prompt("reply", PROMPT, locked=[POLICY])
        rule = lead.add("Say when the order has shipped.", section="tone")
        with pytest.raises(RefusedError):
            agent.clear()
        ticket(agent, 0)
        served.stop()
        prompt, lessons = ticket(agent, 1)
        assert (prompt.offline, POLICY in prompt.text, lessons.lessons[0].section) == (True, True, "tone")
        served.start()
        assert agent.sync().waiting == 0

        # Tuesday: ratings come late, by ticket, and are revised. Those that never come count as nothing.
        assert not agent.feedback(key="ticket-1", success=True).repeated
        assert agent.feedback(key="ticket-1", success=True).repeated
        agent.feedback(key="ticket-1", success=False, comment="Reopened.")
        assert [(each.count, each.mean) for each in lead.prompt_scores("reply")] == [(1, 0)]

        # Personal data reaches neither the store nor the model, and erasing reaches what was learned from it.
        agent.learn("Quixley, at ada@example.com, was promised a date", success=False, user="ada")
        [waiting] = eventually(lead.waiting)
        assert (waiting.text, len(lead.lessons())) == (RULE, 1)
        assert not [request for request in model.requests if "ada@" in request.text]
        assert lead.erase(user="ada").lessons == [waiting.id]
        assert holding(tmp_path, "Quixley") == holding(tmp_path, "ada@") == []
        rival = Project.open("shop", server_url=served.url, token=served.token(org="rival"))
        with rival, pytest.raises(NotFoundError):
            rival.why("ticket-1")

        # Wednesday: a worker optimises on the traffic. Rewrites that touch the policy or a placeholder go no further.
        for number in range(2, 44):
            agent.feedback(ticket(agent, number)[0].id, success=False)
        report = lead.optimize("reply", deploy="none", max_iterations=1)
        assert [attempt.stage for attempt in lead.attempts("reply")].count("rails") == 2
        assert (report.verdict, report.live, lead.prompt("reply", report.version).text) == ("better", 1, BETTER)
        assert "Confirm what has shipped" in lead.diff_prompt("reply")

        # Thursday: the plan says how long it will take, and a lead after 40 ratings decides nothing.
        options = {"canary_weight": 50, "guardrails": {"latency": 2}, "approval": True, "seed": 1}
        assert lead.plan_experiment("reply", daily_users=100, expected_gain=0.05).days > 14
        canary = lead.start_experiment("reply", candidate=report.version, **options)
        for number in range(100, 140):
            prompt = agent.resolve("reply", {"shop": "Acme"}, user=number)
            agent.feedback(prompt.id, success=number % 10 < (8 if prompt.version == 2 else 6), metrics={"latency": 1})
        canary = lead.experiment(canary.id)
        assert (canary.status, canary.verdict, canary.gain > 0) == ("running", "undecided", True)

        # Friday: overnight the candidate goes bad. It is withdrawn from everyone, and the team is paged.
        users = {}
        for number in range(200, 500):
            if not (prompt := agent.resolve("reply", {"shop": "Acme"}, user=number, key=number)).experiment:
                break
            agent.feedback(prompt.id, success=prompt.version == 1)
            users[prompt.version] = number
        assert lead.experiment(canary.id).status == "rolled_back"
        assert agent.resolve("reply", {"shop": "Acme"}, user=users[2]).version == 1
        assert lead.why(str(users[2])).prompts[0].version == 2
        eventually(lambda: [each for each in pager.requests if canary.id in json.dumps(each.body)])

        # The refund tool times out. It is not run twice, and the ticket counts against no lesson or prompt.
        refunds, kernel = [], ACTKernel()

        def refund(cents: int) -> None:
            refunds.append(cents)
            raise TimeoutError

        kernel.register(refund, "card.refund")
        before = (lead.lessons(), lead.prompt_scores("reply"))
        ticket(agent, 999)
        steps = [kernel.dispatch("card.refund", {"cents": 500}, idempotency_key="ticket-999") for _ in range(2)]
        agent.feedback(key="ticket-999", success=False, steps=steps[:1], applied=[rule.id])
        story = lead.why("ticket-999")
        assert (refunds, (lead.lessons(), lead.prompt_scores("reply"))) == ([500], before)
        assert (story.model, story.lessons[0].id, story.tool_calls[0].failed) == ("scripted", rule.id, True)
