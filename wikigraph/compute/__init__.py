"""Algorithms on a graph. Each takes a graph and gives columns of values for its pages; none reads or writes a file."""
