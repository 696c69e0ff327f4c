"""Reads spreadsheet files as the text that their author sees."""
