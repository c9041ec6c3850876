"""The scheduler without threads: tasks are recorded, and the test decides how each ends."""

from functools import partial

import pytest

from minispark import StorageLevel
from minispark.engine.job import Job
from minispark.engine.lineage import Kind, Node
from minispark.engine.scheduler import Scheduler
from minispark.engine.task import Outcome
from minispark.errors import BlockLostError, WorkerDiedError
from minispark.metrics import Metrics
from minispark.partitioner import Partitioner
from minispark.storage.blocks import StoredBlock
from minispark.storage.scratch import remove_file
from minispark.storage.store import BlockStore


def never(name, *_):
    raise AssertionError("the scheduler must not compute")


def node(name, partitions, *parents):
    return Node(name, Kind.MAP, range(partitions), partial(never, name), parents)


def shuffle(parent, partitions):
    return Node("shuffle", Kind.PARTITION_BY, range(partitions), None, (parent,), Partitioner(partitions))


class Script:
    """A task is named after its last step and partition, as in `a0`; so is the file of its output."""

    def __init__(self, slots=10):
        self.running, self.launched = {}, []
        self.scheduler = Scheduler(BlockStore(remove_file), self._launch, slots, 3, Metrics())

    def _launch(self, task):
        name = f"{task.steps[-1].compute.args[0]}{task.partition}"
        self.running[name] = task
        self.launched.append(name)

    def submit(self, last):
        job = Job(last, range(len(last.splits)), list)
        self.scheduler.submit(job)
        self.scheduler.dispatch()
        return job

    def finish(self, names, error=None):
        for name in names.split():
            task = self.running.pop(name)
            cached = [(*step.key, StoredBlock()) for step in task.steps if step.key]
            value = name if task.sink is list else StoredBlock(path=f"/nowhere/{name}")
            self.scheduler.task_ended(Outcome(task.id, value, error, cached))
            self.scheduler.dispatch()


def test_a_stage_starts_only_when_all_that_it_reads_is_there():
    script = Script()
    job = script.submit(node("c", 1, shuffle(node("a", 2), 1), shuffle(node("b", 1), 1)))
    assert sorted(script.running) == ["a0", "a1", "b0"]
    script.finish("a1 b0")
    assert list(script.running) == ["a0"]
    script.finish("a0 c0")
    assert job.mailbox.get_nowait() == ["c0"]


def test_no_more_tasks_run_than_there_are_slots_and_stages_take_turns():
    script = Script(slots=2)
    script.submit(node("c", 1, shuffle(node("a", 5), 1), shuffle(node("b", 5), 1)))
    assert sorted(script.running) == ["a0", "b0"]


def test_no_partitions_means_no_tasks():
    script = Script()
    assert script.submit(node("a", 0)).mailbox.get_nowait() == []
    script.submit(node("b", 1, shuffle(node("a", 0), 1)))
    assert script.launched == ["b0"]


def test_a_task_is_tried_three_times_and_then_fails_the_job_and_cancels_the_rest():
    script, error = Script(), OSError("injected")
    job = script.submit(node("a", 2))
    script.finish("a0 a0", WorkerDiedError())
    assert job.mailbox.empty()
    script.finish("a0", error)
    assert job.mailbox.get_nowait() is error
    assert script.running["a1"].cancelled
    script.finish("a1")
    assert script.launched == ["a0", "a1", "a0", "a0"]
    assert job.mailbox.empty()


def test_only_the_lost_map_output_is_computed_again():
    script = Script()
    job = script.submit(node("b", 2, shuffle(node("a", 3), 2)))
    script.finish("a0 a1 a2")
    script.finish("b0 b1", BlockLostError("/nowhere/a1"))
    script.finish("a1 b1 b0")
    assert job.mailbox.get_nowait() == ["b0", "b1"]
    assert sorted(script.launched) == ["a0", "a1", "a1", "a2", "b0", "b0", "b1", "b1"]


def test_a_loss_reaches_back_through_a_shuffle_that_was_freed():
    script = Script()
    job = script.submit(node("c", 1, shuffle(node("b", 2, shuffle(node("a", 1), 2)), 1)))
    script.finish("a0 b0 b1")
    script.finish("c0", BlockLostError("/nowhere/b1"))
    script.finish("a0 b1 c0")
    assert job.mailbox.get_nowait() == ["c0"]
    assert script.launched == ["a0", "b0", "b1", "c0", "a0", "b1", "c0"]


@pytest.mark.parametrize(("level", "again"), [(StorageLevel.MEMORY_ONLY, "d0"), (StorageLevel.NONE, "a0")])
def test_a_cached_rdd_spares_the_stages_behind_it(level, again):
    script = Script()
    middle = node("b", 1, shuffle(node("a", 1), 1))
    middle.level = level
    script.submit(node("c", 1, middle))
    script.finish("a0 c0")
    script.submit(node("x", 1))
    script.finish("x0")
    script.submit(node("d", 1, middle))
    assert list(script.running) == [again]
