"""Questions to an index, and their answers for people: none starts an engine or loads a kernel."""
