"""From a lineage to running tasks: stages, the scheduler and its workers."""
