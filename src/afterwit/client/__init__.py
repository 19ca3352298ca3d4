"""This machine's side of a team server: signing in, sending, and going on when it is out of reach."""
