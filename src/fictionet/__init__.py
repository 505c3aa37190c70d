"""A sealed web whose facts you control, for testing unmodified AI agents."""
