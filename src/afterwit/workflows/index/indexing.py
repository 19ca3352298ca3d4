"""Building indexes from the store, doing only the work that its changes call for."""

from collections import defaultdict
from collections.abc import Sequence

from afterwit.core.credit import earned
from afterwit.core.state import State
from afterwit.recall import Index
from afterwit.recall.experience import MOST_EPISODES, Experience, Observation
from afterwit.store import Store, Transaction, episodes, feedback, lessons, projects
from afterwit.workflows.index.live import Held
from afterwit.workflows.index.vectors import RememberingEmbedder


def catch_up(store: Store, held: Held) -> tuple[State, Index]:
    index, experience = held.index, held.index.experience
    with store.read() as tx:
        state = projects.state(tx)
        if held.lessons and state.follows(held.lessons):
            same = held.lessons.playbook_clock == state.playbook_clock
            touched = [] if same else lessons.changed_since(tx, held.lessons.playbook_clock)
            revised = lessons.current(tx, touched)
        else:
            index, touched, revised = Index(index.embedder), [], lessons.current(tx)
        if held.experience and state.follows(held.experience):
            since = held.experience.feedback_clock
        else:
            experience, since = Experience(), 0
        credit = feedback.credit_since(tx, since)
        taught = _taught(tx, feedback.judged_since(tx, since, MOST_EPISODES))
        asked = episodes.inputs(tx, (key for key, _ in taught))

    embedder = RememberingEmbedder(store, index.embedder)
    index = index.revised(revised, gone=touched, embedder=embedder)
    vectors = embedder.embed([asked[key] for key, _ in taught]) if taught else ()
    observations = [Observation(key, vector, counters) for (key, counters), vector in zip(taught, vectors, strict=True)]
    embedder.save()
    return state, index.with_experience(experience.with_credit(credit).with_observations(observations))


def _taught(tx: Transaction, judged: Sequence[str]) -> list[tuple[str, dict[str, str]]]:
    """Each search with what its lessons earned. When a task searched several times, each query answers for its own."""
    said = feedback.given(tx, judged)
    parts = episodes.parts(tx, (key for key in judged if any(item.shown for item in said[key])))
    servings = episodes.served(tx, [*judged, *parts])
    served = {key: [serving.lesson for serving in servings[key]] for key in (*judged, *parts)}
    others = defaultdict(list)
    for part, first in parts.items():
        others[first].append(part)
    taught = []
    for key in judged:
        counters = earned(served[key], said[key])
        elsewhere = {lesson for other in others[key] for lesson in served[other]} - set(served[key])
        taught.append((key, {lesson: counter for lesson, counter in counters.items() if lesson not in elsewhere}))
        taught += [(other, {k: counters[k] for k in served[other] if k in counters}) for other in others[key]]
    return taught


def index_of_version(store: Store, live: Index, version: int) -> Index:
    with store.read() as tx:
        served = lessons.in_version(tx, version)
    embedder = RememberingEmbedder(store, live.embedder)
    index = Index(live.embedder, experience=live.experience).revised(served, embedder=embedder)
    embedder.save()
    return index
