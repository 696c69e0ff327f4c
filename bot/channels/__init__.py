"""The places where students write. A channel reads events, draws messages and delivers them."""
