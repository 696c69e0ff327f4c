"""Measures, and fits, which questions an announcement covers."""
