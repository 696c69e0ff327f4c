"""Reads documents as articles: plain text, with "#" before a heading and a form feed between pages."""
