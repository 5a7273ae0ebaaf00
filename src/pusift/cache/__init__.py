"""Job specs and digests, which determine whether a result is stale."""
