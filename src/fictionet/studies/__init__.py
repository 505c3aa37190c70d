"""The bundled studies. Each is built from a world, the runner and the report, as a user's own would be."""
