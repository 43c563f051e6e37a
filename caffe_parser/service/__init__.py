"""Remote compilation over gRPC. The client and the server know the protocol, and not each other."""
