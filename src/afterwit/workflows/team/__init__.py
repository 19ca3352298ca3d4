"""What a server does for its clients and its operator."""
