"""The interfaces: command line, native messaging, websocket and MCP."""
