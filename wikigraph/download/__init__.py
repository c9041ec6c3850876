"""Fetches one run of a wiki's dumps. Nothing else in wikigraph contacts an address that the user did not type.

folder     the way in: decides which run goes into which directory, given its `holdings`
names      from what a user calls a wiki to the name of its database
runs       which files a run has
filling    fetches the files that a directory lacks, if there is `room`; `updating` replaces an older run
transfer   fetches one file, through `client` and its `connections`
"""
