"""Every page and every action, in Chromium. The `tab` fixture fails a test on any console error or outside request."""

import asyncio
import shlex
import threading
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from afterwit.server import people
from afterwit.server.callers import Org
from afterwit.web import reports
from afterwit.workflows.training import diary
from tests.learning import depot
from tests.server.harness import Served
from tests.web.world import MARKUP, PLAIN, optimiser

TAGS = "<script>window.hacked=1</script><b id=planted>"
LISTS = (
    "",
    "playbook",
    "versions",
    "compare",
    "review",
    "episodes",
    "training",
    "prompts",
    "experiments",
    "graph",
    "tools",
)
expect.set_options(timeout=20_000)


def is_inert(page):
    return page.evaluate("!window.hacked && !document.querySelector('#planted, [onerror], body script')")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_each_empty_page_names_a_command_that_fills_it(tab, cli):
    for path in LISTS:
        named = [text for text in tab.open(path).locator("pre, code").all_text_contents() if "afterwit " in text]
        assert named, path
        for command in named:
            assert cli(*shlex.split(command)[1:], "--help").code == 0, command


def test_every_page_shows_markup_as_text_and_fits_a_phone(world, tab, workspace):
    quoting = {
        "playbook": "Refunds above $50",
        f"lesson?id={world.lesson}": "billing",
        f"lesson?id={world.guard}": "git push --force",
        "compare?old=0": "Refunds for order 7?",
        "review": "Offer tea",
        "episodes?status=success&q=" + world.episode: "Refunds above $50",
        f"episode?id={world.episode}": "refunds.issue (failed)",
        f"episode?id={world.served}": "The prompt desk",
        f"training/{diary.entries(workspace, 1)[0].id}": "Better: the gain is too large to be chance.",
        "prompts": "greeting",
        "prompt?slug=desk": "Be warm.",
        f"experiments/{world.won}": "It has won.",
        f"experiments/{world.running}": "Too early to say.",
        f"graph?id={world.lesson}": "Used together",
        "tools": "open",
    }
    others = {"": "5 items to review", "versions": "proven", "episodes": "Where is order", "training": "better"}
    others |= {"experiments": "awaiting approval", f"lesson?id={world.learned}": "A crate of"}
    tab.page.set_viewport_size({"width": 375, "height": 700})
    for path, words in (quoting | others).items():
        text = tab.open(path).text_content()
        assert words in text, path
        assert "<img src=x" in text or path in others, path
        assert is_inert(tab.page), path
        assert not overflows(tab.page), path


def test_a_lesson_is_added_found_edited_pinned_retired_and_restored(tab, project):
    page, main = tab.page, tab.open("playbook")
    page.get_by_text("Add a rule").click()
    page.get_by_label("What should the agent know?").fill(f"Greet first.\n{MARKUP}")
    tab.press("Add")
    (lesson,) = project.lessons()
    assert lesson.content == f"Greet first.\n{MARKUP}"

    project.add("Something else.")
    tab.open("playbook")
    page.keyboard.type("/GREET")
    tab.press("Search")
    expect(main.locator("tbody tr")).to_have_count(1)
    main.get_by_role("link", name="Greet first.").click()
    page.get_by_text("Edit", exact=True).click()
    expect(page.get_by_label("Text")).to_have_value(lesson.content)
    page.get_by_label("Text").fill(f"Greet last.\n{MARKUP}")
    tab.press("Save")
    expect(main.get_by_role("status")).to_have_text("The lesson is saved.")
    expect(main.locator("ins")).to_have_text("last.")
    assert is_inert(page)

    for button in ("Pin", "Unpin", "Retire", "Restore"):
        tab.press(button)
    states = [(each.status, each.pinned) for each in project.revisions(lesson.id)[2:]]
    assert states == [("live", True), ("live", False), ("retired", False), ("live", False)]


def test_versions_stand_side_by_side_and_a_rollback_asks_first(tab, project):
    project.update(project.add("Refunds need a receipt.").id, "Refunds need a photo.")
    main = tab.open("versions")
    main.get_by_role("link", name="Version 2").click()
    expect(main.locator("del, ins")).to_have_text(["receipt.", "photo."])
    tab.agrees = False
    main.get_by_role("button", name="Roll back to version 1").click()
    assert project.version == 2
    tab.agrees = True
    tab.press("Roll back to version 1")
    assert [each.content for each in project.lessons()] == ["Refunds need a receipt."]


def test_the_queue_is_reviewed_by_keyboard_and_by_mouse(world, tab, project):
    def key(name, then):
        with tab.page.expect_navigation():
            tab.page.keyboard.press(name)
        expect(focused).to_contain_text(then)

    main = tab.open("review")
    expect(focused := main.locator(".waiting:focus")).to_contain_text("has beaten version 1")
    tab.page.keyboard.type("jjjk")
    key("r", then="Offer a call")
    key("a", then="Never force-push")
    key("a", then="Offer credit")
    tab.press("Approve")
    tab.press("Reject")
    expect(main).to_contain_text("Nothing waits")
    lessons = {each.id: each for each in project.lessons(status=None)}
    assert [lessons[key].status for key in world.pending] == ["retired", "retired", "live"]
    assert (lessons[world.guard].guard, project.prompt("desk").number) == (True, 2)


def test_experiments_are_steered_and_prompts_promoted_and_rolled_back(world, tab, project):
    tab.open(f"experiments/{world.running}")
    for button, status in (("Pause", "paused"), ("Resume", "running"), ("Conclude", "concluded")):
        tab.press(button)
        assert project.experiment(world.running).status == status
    main = tab.open(f"experiments/{world.won}")
    assert main.locator(".chart circle").count() > 5
    expect(main.get_by_role("row", name="latency")).to_contain_text("held")
    tab.press("Approve")
    assert project.prompt("desk").number == 2

    tab.open("prompt?slug=greeting")
    for button, live in (("Promote", 2), ("Roll back to version 1", 1)):
        tab.press(button)
        assert project.prompt("greeting").number == live
    again = project.start_experiment("greeting", candidate=2).id
    tab.page.reload()
    tab.press("Withdraw the canary")
    assert project.experiment(again).status == "rolled_back"


def test_the_graph_is_walked_from_neighbour_to_neighbour(world, tab):
    main = tab.open("graph?q=need+approval")
    expect(main.locator(".graph .centre")).to_contain_text("Refunds above $50")
    main.locator(".node", has_text="If the input").first.press("Enter")
    expect(main.locator(".graph .centre")).to_contain_text("If the input")
    main.locator(".graph .centre").click()
    expect(main).to_contain_text("Learned from")


def test_the_effect_is_worked_out_on_request(tab, project):
    lesson = project.add("Refunds need a receipt.").id
    project.tune(measure=True)
    for _ in range(3):
        project.record(project.recall("Refunds need a receipt.").id, success=True)
    main = tab.open("")
    tab.press("Work it out now")
    expect(main).to_contain_text("A verdict needs about")
    expect(tab.open(f"lesson?id={lesson}")).to_contain_text("withheld")


def test_a_run_shows_while_it_goes_and_its_page_follows_it_to_the_end(tab, project):
    go_on = threading.Event()

    async def agent(text, playbook):
        await asyncio.to_thread(go_on.wait)
        return depot.follow(text, str(playbook))

    tab.page.clock.install()
    with ThreadPoolExecutor() as threads:
        try:
            main = tab.open("training")
            training = threads.submit(project.train, depot.rows(40), agent=agent, model=depot.pupil())
            while not main.get_by_text("running").count() and not training.done():
                tab.page.clock.run_for(3_000)
            main.get_by_role("link").click()
            expect(main.get_by_role("progressbar")).to_be_visible()
        finally:
            go_on.set()
        training.result()
    tab.page.clock.run_for(3_000)
    expect(main).to_contain_text("Before and after")
    assert main.get_attribute("data-live") is None


def test_the_first_tab_stop_skips_the_menu_and_the_colours_follow_the_system(tab):
    tab.open("playbook")
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("main")).to_be_focused()
    for scheme, colour in (("light", "rgb(247, 247, 249)"), ("dark", "rgb(17, 19, 24)")):
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator("body")).to_have_css("background-color", colour)


def test_a_report_is_one_styled_file_that_asks_for_nothing(tab, project, tmp_path):
    test = [(f"{text} {TAGS}", dock) for text, dock in depot.rows(8, start=5000)]
    trained = project.train(depot.rows(80), test=test, learn="rules", model=depot.pupil())
    project.create_prompt("desk", old := f"{PLAIN} {TAGS}")
    found = project.optimize("desk", [(f"Question {n}", "yes") for n in range(60)], model=optimiser(f"{old} Say yes."))
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    written = {
        "train": reports.training(trained, "test"),
        "optimize": reports.optimization(found, old, f"{old} Say yes."),
    }
    for name, report in written.items():
        (path := tmp_path / f"{name}.html").write_text(report, encoding="utf-8")
        tab.page.goto(path.as_uri())
        expect(tab.page.locator("main")).to_contain_text(TAGS)
        expect(tab.page.locator(".scores")).to_have_css("display", "grid")
        assert is_inert(tab.page)
    assert len(asked) == 2


def test_a_teammate_joins_changes_a_lesson_and_signs_out(tab, tmp_path):
    with Served(tmp_path / "server") as served:
        admin, page, tab.origin = served.client(served.token()), tab.page, served.url
        lesson = served.project().add("Refunds need a receipt.").id
        invite = people.invite(served.accounts, Org.of_operator("acme"), "ada@example.com", "writer")
        page.goto(f"{served.url}/join/{invite.secret}")
        tab.press("Join")
        for link in ("shop", "Playbook", "Refunds need a receipt."):
            page.get_by_role("link", name=link).first.click()
        tab.press("Retire")
        assert served.project().lessons() == []
        assert lesson in admin.get("/api/v1/audit").text
        tab.press("Sign out")
        assert page.url.endswith("/signin")
