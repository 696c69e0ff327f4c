"""What students asked: the log, counts, votes, grades, masking and retention."""
