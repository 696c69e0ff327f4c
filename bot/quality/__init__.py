"""Measuring and improving the answers: evaluation, checks before saving, review, reports and tuning."""
