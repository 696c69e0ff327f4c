"""Reads and writes the files that users bring and take away."""
