"""Backups. Whichever database one comes from, it is a gzipped SQLite file, so the migrations apply to it too."""
