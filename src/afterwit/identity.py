"""Which project a folder belongs to."""

from pathlib import Path

from afterwit.core.text import digest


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
