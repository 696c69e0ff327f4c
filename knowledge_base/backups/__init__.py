"""Makes and restores backups. One from either database is a gzipped SQLite file, so migrations apply to it too."""
