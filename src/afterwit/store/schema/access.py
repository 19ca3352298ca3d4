"""Who may use a server, and what they changed."""
