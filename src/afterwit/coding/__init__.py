"""What a coding agent's tasks show."""
