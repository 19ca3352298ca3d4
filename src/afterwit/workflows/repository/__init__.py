"""Learning from a repository, and from the coding agents that work in it."""
