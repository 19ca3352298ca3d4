"""Access to a server, its workers and webhooks, and holdouts."""

revision = "2"
down_revision = "1"


def upgrade() -> None:
    pass
