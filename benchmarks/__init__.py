"""Times each job as a whole process, beside its peers. Run `python -m benchmarks --help`."""
