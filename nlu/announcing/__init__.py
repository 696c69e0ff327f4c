"""Reads staff's announcements, and tells which questions each one bears on."""
