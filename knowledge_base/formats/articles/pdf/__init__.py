"""Reads a PDF. The file holds only letters and strokes, each at a position, so its structure is worked out here.

The layout libraries that were tried (pdf-oxide, kreuzberg, liteparse) keep white text, and each damaged a fee table.
"""
