"""Which project, in which org."""

from dataclasses import dataclass
from functools import cached_property

from afterwit.core.errors import InputError
from afterwit.core.text import MAX_NAME_LENGTH, digest, is_name


@dataclass(frozen=True)
class Scope:
    """Ids follow from the names, so any process knows them without asking the store."""

    org: str
    project: str

    def __post_init__(self) -> None:
        for what, name in (("org", self.org), ("project", self.project)):
            if not is_name(name):
                raise InputError(f"The {what} needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")

    @cached_property
    def org_id(self) -> str:
        return f"org_{digest(self.org)[:20]}"

    @cached_property
    def project_id(self) -> str:
        return f"prj_{digest(self.org, self.project)[:20]}"
