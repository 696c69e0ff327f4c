"""Finds the settings that suit one office's base, adopts them on evidence, and watches that they stay good."""
