"""How feedback, intents and exploration reorder what is found."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from tests.memory.scenes import ids, practise

QUERY = "retry uploads"


@pytest.fixture
def rules(project):
    """In the order of their relevance to the query."""
    fillers = "alpha beta gamma delta epsilon zeta eta theta".split()
    return [project.add(" ".join([QUERY, *fillers[:size]])) for size in range(1, 9)]


def test_a_success_promotes_and_a_failure_demotes(project, rules):
    assert ids(project.search(QUERY)) == ids(rules[:5])
    practise(project, QUERY, rules[3])
    practise(project, QUERY, rules[0], success=False)
    assert ids(project.search(QUERY, limit=2)) == [rules[3].id, rules[1].id]


def test_success_with_one_kind_of_query_crowds_out_nothing_elsewhere(real_embedder, project):
    star = project.add("When a card payment is declined, check the card's limit.")
    other = project.add("When a card is lost, freeze the card at once.")
    for number in range(30):
        practise(project, f"my card payment of {number} pounds was declined", star)
    assert ids(project.search("I have lost my card")) == [other.id, star.id]
    assert ids(project.search("the shop refused my card"))[0] == star.id


def test_a_template_that_all_queries_share_does_not_make_them_alike(project):
    template = "Please read the message below with care and then pick the best desk for it: "
    lessons = {topic: project.add(f"Send {topic} upstairs.") for topic in ("late parcels", "card fees", "lost keys")}
    for topic, lesson in lessons.items():
        practise(project, template + topic + " again today", lesson)

    def learned(topic):
        return {hit.id: hit.factors.learned for hit in project.search(template + topic, threshold=0)}

    assert max(learned("broken doors and windows").values()) < 0.03
    assert learned("card fees again today")[lessons["card fees"].id] > 0.2
    assert learned("card fees again")[lessons["card fees"].id] < 0.03, "three episodes are too few to go by"

    for topic, lesson in [*lessons.items()] * 20:
        practise(project, template + topic + " again today", lesson)

    assert max(learned("broken doors and windows").values()) < 0.03
    assert learned("card fees again")[lessons["card fees"].id] > 0.2


def test_a_new_lesson_gets_a_chance_against_entrenched_ones_and_can_win(project, rules):
    for _ in range(5):
        project.record(project.recall(QUERY).id, success=True, applied=ids(rules[:5]))
    new, random = project.add("Retry uploads with jitter."), Random(0)
    assert new.id not in ids(project.search(QUERY))
    for _ in range(150):
        if new.id in ids((recalled := project.recall(QUERY, random=random)).lessons):
            project.record(recalled.id, success=True, applied=[new.id])
    assert new.id in ids(project.search(QUERY))


def test_the_logged_probabilities_are_how_often_each_lesson_is_shown(project, rules):
    from afterwit.store import episodes

    random, draws = Random(1), 500
    recalled = [project.recall(QUERY, limit=3, exploration_rate=0.5, random=random).id for _ in range(draws)]
    with project._workspace.write_with_spool() as tx:
        logged = Counter(serving for served in episodes.served(tx, recalled).values() for serving in served)
    assert len(logged) == len(rules)
    assert sum(serving.probability for serving in logged) == pytest.approx(3)
    for serving, times in logged.items():
        assert times / draws == pytest.approx(serving.probability, abs=0.05)


@pytest.mark.parametrize(
    "options", [{"explore": False}, {"intent": "routine"}, {"intent": "spec_strict"}, {"limit": 1}]
)
def test_these_searches_draw_nothing_at_random(project, rules, options):
    hits = project.recall(QUERY, exploration_rate=1, **options).lessons
    assert {(hit.factors.explored, hit.factors.probability) for hit in hits} == {(False, 1)}


def test_routine_prefers_what_has_a_good_record_anywhere(project, rules):
    practise(project, "something else entirely", rules[3], 6)
    assert ids(project.search(QUERY, limit=4)) == ids(rules[:4])
    assert ids(project.search(QUERY, intent="routine")).index(rules[3].id) < 3


def test_refactor_brings_up_what_was_applied_with_the_best_hits(project, rules):
    for _ in range(4):
        project.record(project.recall("something else").id, success=True, applied=[rules[0].id, rules[5].id])
    assert rules[5].id not in ids(project.search(QUERY))
    assert rules[5].id in ids(project.search(QUERY, intent="refactor"))


def test_explore_prefers_the_untried_and_draws_three_times_as_often(project, rules):
    for _ in range(4):
        project.record(project.recall(QUERY, limit=2, explore=False).id, success=True)
    assert project.recall(QUERY).lessons[0].id == rules[0].id
    *sure, last = project.recall(QUERY, intent="explore").lessons
    assert sure[0].id == rules[2].id
    assert last.factors.probability == pytest.approx(0.3 / 3 if last.factors.explored else 0.7)


def test_spec_strict_prefers_exact_words_and_hides_what_has_harmed(real_embedder, project):
    near = project.add("Dates must be sent in the UTC time zone.")
    exact = project.add("Clause 4 of the vendor contract covers each timestamp format, fees, and notice periods.")
    query = "timestamp format"
    plain, strict = (project.search(query, threshold=0, intent=intent) for intent in (None, "spec_strict"))
    assert {hit.id: hit.factors.intent_boost for hit in strict} == {exact.id: pytest.approx(0.25), near.id: 0}
    assert {hit.factors.intent_boost for hit in plain} == {0}

    project.record(project.recall(query, threshold=0).id, success=False)
    assert len(project.search(query, threshold=0, intent="spec_strict")) == 2
    practise(project, query, exact, success=False)
    assert ids(project.search(query, threshold=0, intent="spec_strict")) == [near.id]
    assert exact.id in ids(project.search(query, threshold=0))


def test_neighbours_are_live_lessons_within_two_hops_without_the_hits(project):
    chain = [project.add(f"{word} matters.") for word in ("Apples", "Boats", "Clocks", "Drums", "Eels")]

    def together(*lessons):
        project.record(project.recall("chores").id, success=True, applied=ids(lessons))

    for pair in pairwise(chain[:4]):
        together(*pair)
    project.record(project.recall("apples eels").id, success=True)  # shown together is not applied together

    assert "expanded" not in project.recall("apples").to_dict()
    assert project.recall("apples", expand=True).to_dict()["expanded"] == [
        {"pattern_id": lesson.id, "cumulative_reward": 1.4, "cached": True} for lesson in chain[1:3]
    ]
    assert ids(project.recall("apples boats", expand=True).neighbours) == ids(chain[2:4])
    assert project.recall("nothing known", expand=True).neighbours == []
    project.retire(chain[2].id)
    assert ids(project.recall("apples", expand=True).neighbours) == [chain[1].id]
