"""Workers and webhooks."""
