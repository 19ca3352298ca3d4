"""What the optimiser's agents are told, as data files."""

from importlib.resources import files


def instructions(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()
