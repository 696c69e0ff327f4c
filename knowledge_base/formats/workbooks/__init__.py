"""Spreadsheet files as the text that their author sees."""
