"""Read and validate a world, compile it, show a page in a variant, and search it."""
