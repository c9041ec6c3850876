"""Finds the topics of a wiki, and a place on a map for each of its pages. `atlas` has the steps in order.

The *mainland* is the middle of the map, where each topic has a region. A *stray* is a page without links, or a small
topic without a link to any other. Strays lie on the *rim*, around the mainland.

network     the links without their direction, and smaller networks that are made of them
leiden      divides a network into communities. It gives the topics, and then the subtopics of each
ties        each page's strongest links, which pull it into place
embedding   moves the pages of one topic until those that are tied lie near each other
discs       arranges topics, or the subtopics of one, as discs that overlap little
spacing     spreads a topic's pages over its disc, so that none hides another
grid        sums over all pairs of pages in linear time, for `embedding` and `spacing`
regions     reshapes each topic's disc to fill the room between its neighbours
rim         lays the strays in rings
telling     how well each page stands for its topic, for the names
workshop    the threads and the memory that all these may use

One thread works on one topic from start to end, with a fixed seed. So any number of threads gives the same bits.
"""
