"""The steps from a question to its likeliest entries. `nlu.matcher` runs them in order."""
