"""Reads a message in its conversation: follow-ups, corrections, remarks, and several questions at once."""
