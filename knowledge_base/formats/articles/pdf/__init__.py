"""Reads a PDF. The file holds only letters and strokes, each at a position, so its structure is worked out here.

No layout library is used, because pdf-oxide, kreuzberg and liteparse all keep white text and damage some fee tables.
The distances and shares in these modules are set by hand, not fitted. The tests' PDFs hold them in place.
"""
