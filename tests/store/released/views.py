"""What a user reads from a project, in fields that every release has."""


def views(project):
    def lesson(item):
        return [item.id, item.content, item.answer, item.section, item.domain, item.status, item.pinned]

    return {
        "version": project.version,
        "instructions": project.task.instructions,
        "tuned": project.tuned(),
        "lessons": [[*lesson(item), item.credit.reward] for item in project.lessons(status=None)],
        "history": {
            str(version.number): [version.note, [item.content for item in project.lessons(version=version.number)]]
            for version in project.history()
        },
        "traces": [[item.id, item.task, item.status] for item in project.traces(limit=200).traces],
        "prompts": [[item.number, item.text, list(item.locked)] for item in project.prompt_history("reply")],
        "metrics": [[item.name, item.low, item.high] for item in project.metrics()],
        "experiments": [item.id for item in project.experiments()],
        "calls": project.usage("all").total.calls,
    }
