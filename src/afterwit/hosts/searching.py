"""The search behind a prompt hook, which may neither download a model nor wait for the store."""

import os
from pathlib import Path

from afterwit.coldstart import clock, snapshot
from afterwit.core.text import tokens_in
from afterwit.workflows.memory.search import Search, recall
from afterwit.workflows.workspace import Workspace


def relevant(workspace: Workspace, prompt: str, session: str, room: int) -> tuple[str, list[tuple[str, str]]]:
    """The search's id, and the rules that it found within `room` bytes."""
    os.environ["HF_HUB_OFFLINE"] = "1"
    if isinstance(workspace.database, Path) and not snapshot.is_current(workspace.folder, workspace.state()):
        clock.require_free(str(workspace.database))  # catching up stores vectors
    tokens = max(1, min(workspace.settings().recall_tokens, tokens_in(room)))
    search = Search(prompt, None, (), (), None, {"recall_tokens": tokens}, rules_only=True)
    found = recall(workspace, search, explore=True, expand=False, session=session, user=None)
    return found.id, [(hit.id, hit.content) for hit in found.lessons]
