"""Fetches one run of a wiki's dumps, or one month of page views.

Nothing else in wikigraph contacts an address that the user did not type.

folder     the way in: decides which run goes into which directory, given its `holdings`
names      from what a user calls a wiki to the name of its database
runs       which files a run has; `months` says the same of page views
filling    fetches the files that a directory lacks, if there is `room`; `updating` replaces an older run
transfer   fetches one file, through `client` and its `connections`
"""
