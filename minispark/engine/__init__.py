"""From a lineage to running tasks. An action passes through these modules in this order:

- `lineage`: the graph of operations behind an RDD.
- `driver`: the entry point of actions. It writes the checkpoints that are due, and runs the job.
- `capture`: fixes the variables that the user's functions see.
- `runtime`: the threads, and the queues between them.
- `job`: the state of a job and of its stages.
- `scheduler`: decides which task runs next, retries failed tasks, and frees shuffle output.
- `plan`: lists the steps that compute one partition.
- `task`: runs the steps in a worker.

`processes` runs tasks in worker processes instead of threads. `shared` has broadcasts and accumulators, and `files`
has the files that a program hands to its tasks.
"""
