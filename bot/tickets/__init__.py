"""Questions handed to staff. The staff group, the command line and the site all work through these functions."""
