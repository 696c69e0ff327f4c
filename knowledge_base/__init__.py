"""Stores entries, articles and the chat log, and reads and writes their file formats."""
