"""What the tests of the pattern memory share."""

from contextlib import contextmanager
from dataclasses import asdict

from afterwit import Project, ScriptedModel

NOTHING = {"rules": []}


def ids(lessons):
    return [lesson.id for lesson in lessons]


def counters(project, lesson):
    """Those that are not zero."""
    (credit,) = (each.credit for each in project.lessons(status=None) if each.id == lesson.id)
    return {name: value for name, value in asdict(credit).items() if value}


def practise(project, query, lesson, times=1, *, success=True):
    return [
        project.record(project.recall(query, explore=False).id, success=success, applied=[lesson.id])
        for _ in range(times)
    ]


def advice(*rules, blames=()):
    return {"diagnosis": "It shows.", "rules": [{"then": rule} for rule in rules], "wrong_rules": list(blames)}


def teacher(reflector):
    return ScriptedModel({"reflector": reflector, "curator": lambda request: {"edits": []}})


def teaching(*rules):
    return teacher(lambda request: advice(*rules))


def briefing(request):
    return request.messages[0].content


def files_holding(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def _serve(home, pipe):
    with Project.open("test", home=home, embedder="words") as project:
        while call := pipe.recv():
            method, arguments, options = call
            pipe.send(getattr(project, method)(*arguments, **options))


@contextmanager
def elsewhere(processes, home):
    """Another process that keeps the project open: `other("search", text)`."""
    ours, theirs = processes.Pipe()
    child = processes.Process(target=_serve, args=(home, theirs))
    child.start()
    theirs.close()

    def call(method, *arguments, **options):
        ours.send((method, arguments, options))
        return ours.recv()

    try:
        yield call
    finally:
        ours.send(None)
        child.join()
    assert child.exitcode == 0
