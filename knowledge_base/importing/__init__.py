"""Compares what was read with the base, and changes the base to match: first a plan, then its application."""
