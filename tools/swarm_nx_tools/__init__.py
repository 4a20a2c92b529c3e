"""The command line and the MCP server, over one set of commands."""
