"""Finds where personal details stand in a text. `masking` decides what to do with them."""
