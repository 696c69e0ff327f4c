"""From an article's text to its sections: lines, their outline, and the pieces that make sense alone."""
