"""Remote compilation over gRPC: `compile` is where the client starts, and `server` where the server does."""
