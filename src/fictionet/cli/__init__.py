"""Argument parsing and printing. Commands import their work when they run, so that --help stays quick."""
