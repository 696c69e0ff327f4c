"""Reads a PDF. The file holds only letters and strokes, each at a position, so its structure is worked out here."""
