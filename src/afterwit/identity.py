"""Which project a folder belongs to."""

from pathlib import Path

from afterwit.core.errors import InputError
from afterwit.core.json_text import parse_json
from afterwit.core.text import digest
from afterwit.files import SETTINGS_BYTES, read_text
from afterwit.settings import checked

BINDING = ".afterwit.json"


def checkout_root(folder: Path) -> Path:
    """The top of the git work tree that holds `folder`; outside git, the folder itself."""
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


def project_root(folder: Path) -> Path:
    """As `checkout_root`, except that all worktrees of a repository lead to its main one."""
    root = checkout_root(folder)
    link = root / ".git"
    if not link.is_file():
        return root
    private = root / link.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
    if not (private / "commondir").is_file():  # a submodule, which is a repository of its own
        return root
    shared = (private / (private / "commondir").read_text(encoding="utf-8").strip()).resolve()
    return shared.parent if shared.name == ".git" else shared


def default_project(folder: Path) -> str:
    """Two folders of the same name are different projects, so the name carries a hash of the path."""
    root = project_root(folder)
    name = "".join(filter(str.isprintable, root.name))[:80] or "root"
    return f"{name}-{digest(str(root))[:8]}"


def binding_path(folder: Path) -> Path:
    return project_root(folder) / BINDING


def binding(folder: Path) -> dict[str, str]:
    """The org and project that `afterwit init` tied this repository to.

    The file comes with the repository, so it may name these and nothing else: no model, address or key.
    """
    path = binding_path(folder)
    if not path.exists():
        return {}
    bound = parse_json(read_text(path, SETTINGS_BYTES), str(path))
    if not isinstance(bound, dict) or not bound.keys() <= {"org", "project"}:
        raise InputError(f'{path} may hold "org" and "project", and nothing else.')
    return checked(bound, lambda name: f"{name} in {path}")
