"""Checks on the base that need both its meaning and its storage."""
