"""Building indexes from the store, doing only the work that its changes call for."""

from dataclasses import replace

from afterwit.core.credit import earned
from afterwit.core.state import State
from afterwit.recall import Index
from afterwit.recall.experience import MOST_EPISODES, Experience, Observation
from afterwit.store import Store, episodes, feedback, lessons, projects
from afterwit.workflows.live import Held
from afterwit.workflows.vectors import RememberingEmbedder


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
        judged = feedback.judged_since(tx, since, MOST_EPISODES)
        found = {episode.id: episode for episode in episodes.get(tx, judged)}
        said = feedback.given(tx, judged)

    embedder = RememberingEmbedder(store, index.embedder)
    index = index.revised(revised, gone=touched, embedder=embedder)
    vectors = embedder.embed([found[key].input for key in judged]) if judged else ()
    observations = [
        Observation(key, vector, earned((serving.lesson for serving in found[key].served), said[key]))
        for key, vector in zip(judged, vectors, strict=True)
    ]
    embedder.save()
    return state, replace(index, experience=experience.with_credit(credit).with_observations(observations))


def index_of_version(store: Store, live: Index, version: int) -> Index:
    with store.read() as tx:
        served = lessons.in_version(tx, version)
    embedder = RememberingEmbedder(store, live.embedder)
    index = Index(live.embedder, experience=live.experience).revised(served, embedder=embedder)
    embedder.save()
    return index
