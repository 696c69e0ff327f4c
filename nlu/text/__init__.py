"""Indonesian preprocessing: from what a student types to words and stems."""
