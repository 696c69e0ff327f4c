"""Trains the judge of `nlu.models.judge`."""
