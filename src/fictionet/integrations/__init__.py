"""Fictionet inside other tools, which load these modules through their entry points."""
