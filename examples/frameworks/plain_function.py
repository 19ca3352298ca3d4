"""A plain function with a memory. It runs as it is: the "model" is a stand-in that reads its prompt."""

from afterwit import Project
from afterwit.integrations import remember, track


def model(prompt: str) -> str:
    return "Escalated." if "need approval" in prompt else "Refunded."


with Project.open("frameworks-example") as project:
    project.add("Refunds above $50 need approval.")

    @remember(project, model="stand-in")
    def answer(question: str, lessons: str) -> str:
        return model(f"You are a support agent.\n\n{lessons}\n\n{question}")

    with track(user="ada") as episode:
        print(answer("Do you give refunds above $50?"))

    project.feedback(episode.id, success=True)  # at any time, from any process
    print(episode.id)
