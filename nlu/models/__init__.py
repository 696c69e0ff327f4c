"""The sentence encoder and the cross-encoder: fetching, building, running and caching them."""
