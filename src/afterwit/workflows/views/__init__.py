"""What the commands and the dashboard show."""
