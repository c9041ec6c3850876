"""Vertex programs, after GraphLab and PowerGraph, and the jobs that are built on them."""
