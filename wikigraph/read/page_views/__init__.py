"""Wikimedia's files of page views, each of which has the rows of all wikis for one month, day or hour.

files      tells these files from tables, and refuses a set of them that would count some views twice
periods    the time that a file's name says it covers
projects   the codes by which the rows name a wiki
reading    reads files in splits on the engine, and checks that the splits cover them
rows       one wiki's rows in a stream of text, found by `row_kernels`
"""
