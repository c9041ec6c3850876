"""The job `mentions`: runs the steps of `compute.suggesting` on the engine, and stores the result in the index.

adding      the steps in their order. Start here
dumps       opens the dumps, and refuses those that are not of the index's wiki
reading     reads them once, into cached blocks of articles
passes      what the later passes over those blocks share
counting    makes the lexicon, and counts the mentions of its texts
training    trains the model, and tests it on articles that it has not seen
storing     scores all candidates, and writes the tables that `store.mention_files` describes
"""
