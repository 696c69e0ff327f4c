"""Measures the bot on questions whose right answers are known."""
