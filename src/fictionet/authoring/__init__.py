"""Making and proving worlds: init, import, check and replay."""
