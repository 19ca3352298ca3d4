"""The nouns, as frozen records, and the pure functions on them. No I/O and only the standard library."""
