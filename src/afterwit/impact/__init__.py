"""Whether lessons help."""
