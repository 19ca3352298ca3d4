"""The API. Each module has one `router`."""
