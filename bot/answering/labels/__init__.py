"""The words on the buttons that offer entries."""
