"""Reading a repository for lessons."""
