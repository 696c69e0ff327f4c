"""The database: engines, transactions, tables and migrations."""
