"""The SQLite log: its file, its writer and its readers."""
