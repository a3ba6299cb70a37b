"""The agents' socket: JSON-RPC 2.0 over a websocket on loopback."""
