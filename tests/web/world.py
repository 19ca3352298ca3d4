"""A project with something on every page, and markup in every text that a user or a model can write."""

from dataclasses import dataclass
from random import Random

from afterwit import ScriptedModel
from afterwit.kernel import ACTKernel, tool
from tests.learning import depot

MARKUP = (
    '</textarea></title>"><img src=x onerror="window.hacked=1"><script>window.hacked=1</script><b id=planted>{{7*7}}'
)
PLAIN = "Answer the customer in one word, and keep to the facts that you know."


@dataclass(frozen=True)
class World:
    lesson: str
    learned: str
    pending: list
    guard: str
    episode: str
    served: str
    won: str
    running: str


def envelopes(markup):
    @tool(name="orders.find")
    def find(number: int):
        return {"note": markup}

    @tool(name="refunds.issue", retries=0, failure_threshold=1)
    def issue(amount: int):
        raise ConnectionError(markup)

    with ACTKernel() as kernel:
        kernel.register(find)
        kernel.register(issue)
        calls = (("orders.find", {"number": 7}), ("refunds.issue", {"amount": 80}))
        return [kernel.dispatch(*call).to_dict() for call in calls]


def optimiser(better):
    return ScriptedModel(
        {
            "generator": lambda request: "yes" if "Say yes." in request.text else "no",
            "analyser": lambda request: {"weaknesses": ["too curt"]},
            "optimiser": lambda request: {"improved_prompt": better},
        }
    )


def won_experiment(project, slug):
    options = {"canary_weight": 50, "min_sample_size": 5, "approval": True, "seed": 1, "guardrails": {"latency": 45}}
    key, random = project.start_experiment(slug, candidate=2, **options).id, Random(1)
    for user in range(300):
        resolved = project.resolve(slug, input=f"Where is order {user}?", user=str(user))
        good = random.random() < (0.95 if resolved.version == 2 else 0.15)
        project.feedback(resolved.id, success=good, metrics={"latency": 1 + random.random()})
        if project.experiment(key).status == "awaiting_approval":
            return key, resolved.id
    raise AssertionError("The candidate did not win.")


def fill(project, markup=MARKUP):
    test = [(f"{text} {markup}", dock) for text, dock in depot.rows(24, start=5000)]
    project.train(
        depot.rows(80), test=test, learn="rules", instructions=f"Pick the dock. {markup}", model=depot.pupil()
    )
    learned = project.lessons()[0].id
    lesson = project.add("Refunds above $20 need approval.", section=f"billing {markup}", domain=markup or None).id
    project.update(lesson, f"Refunds above $50 need approval. {markup}")
    project.add(f"Refunds for order 7? {markup}", answer=f"Escalate. {markup}")
    pending = [project.propose(f"Offer {gift} for a late order. {markup}").id for gift in ("credit", "tea", "a call")]
    guard = project.add(f"Never force-push. {markup}", triggers={"commands": ["git push --force"]}, guard="proposed").id

    recalled = project.recall(f"Refunds above $50 need approval? {markup}", session=f"chat {markup}", explore=False)
    steps = [{"action": f"read {markup}", "result": markup, "duration_ms": 40}, *envelopes(markup), markup]
    project.record(
        recalled.id,
        success=True,
        output=markup,
        comment=markup,
        steps=steps,
        applied=[lesson, learned],
        key=markup or "outcome",
    )

    for slug in ("desk", "greeting"):
        project.create_prompt(slug, f"{PLAIN} {markup.replace('{{7*7}}', '')}", description=markup)
        project.edit_prompt(slug, f"Be warm. {project.prompt(slug).text}", note=markup)
    won, served = won_experiment(project, "desk")
    running = project.start_experiment("greeting", candidate=2).id
    return World(lesson, learned, pending, guard, recalled.id, served, won, running)
