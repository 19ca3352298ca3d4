"""A project as an MCP server. See docs/mcp.md."""
