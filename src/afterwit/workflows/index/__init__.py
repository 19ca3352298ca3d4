"""The search index in memory, and keeping it current."""
