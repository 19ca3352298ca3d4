"""Use cases and their transactions, a small module each. Every door calls these."""
