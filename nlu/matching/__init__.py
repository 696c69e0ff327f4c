"""The steps from a question to its likeliest entries. `nlu.matching.matcher` runs them in order."""
