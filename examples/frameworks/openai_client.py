"""An OpenAI client with a memory. Set OPENAI_API_KEY, and OPENAI_BASE_URL for another server. Pass a model's name."""

import sys

from openai import OpenAI

from afterwit import Project
from afterwit.integrations import track
from afterwit.integrations.openai import with_memory

if len(sys.argv) != 2:
    sys.exit(__doc__)

with Project.open("frameworks-example") as project:
    project.add("Refunds above $50 need approval.")

    client = with_memory(OpenAI(), project)
    messages = [
        {"role": "system", "content": "You are a support agent."},
        {"role": "user", "content": "Do you give refunds above $50?"},
    ]
    with track(user="ada") as episode:
        reply = client.chat.completions.create(model=sys.argv[1], messages=messages)
    print(reply.choices[0].message.content)

    project.feedback(episode.id, success=True)  # at any time, from any process
    print(episode.id)
