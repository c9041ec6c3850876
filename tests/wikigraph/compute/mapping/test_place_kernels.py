"""The steps that move points, against plain NumPy and against what they promise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.compute.mapping.discs import BOUNDING_RADIUS, Discs
from wikigraph.compute.mapping.embedding_kernels import Motion, Pace, fit_into_disc, move_points, pull_along_ties
from wikigraph.compute.mapping.grid import Grid
from wikigraph.compute.mapping.placing_kernels import NO_POINT, CellLists, separate_discs, separate_points
from wikigraph.compute.mapping.regions import COAST, outline
from wikigraph.compute.mapping.rim import rim_discs
from wikigraph.compute.mapping.spacing import spaced_out
from wikigraph.compute.mapping.tie_kernels import Ties

seeds = st.integers(0, 1000).map(np.random.default_rng)


def in_disc(rng, count, radius=1):
    angles = rng.uniform(0, 2 * np.pi, count)
    radii = radius * np.sqrt(rng.random(count))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]).astype(np.float32)


def lengths(vectors):
    return np.linalg.norm(vectors, axis=-1)


def distances(points):
    return lengths(points[:, None] - points) + np.diag(np.full(len(points), np.inf))


@given(seeds, st.integers(60, 90))
def test_the_grid_gives_the_sum_over_all_pairs(rng, cells):
    points = np.concatenate([in_disc(rng, 50), np.float32([[1, 0], [-1, 0], [0, 1], [0, -1]])])
    grid = Grid(cells, 2, lambda squared: 1 / (1 + squared / 0.25))
    counts = grid.counts(points)
    field = grid.field(counts)
    apart = points[:, None] - points
    nearness = 1 / (1 + lengths(apart) ** 2 / 0.25)
    assert counts.sum() == pytest.approx(len(points), rel=1e-5)
    assert (counts * field).sum() == pytest.approx(nearness.sum(), rel=0.01)
    assert grid.slopes(field, points) == pytest.approx((-8 * apart * nearness[..., None] ** 2).sum(axis=1), abs=0.2)


@given(seeds, st.integers(1, 30))
def test_pulls_and_moves(rng, count):
    points, velocities, slopes = (in_disc(rng, count) for _ in range(3))
    ties = Ties(rng.integers(0, count, (count, 4), np.uint32), rng.random((count, 4), np.float32))
    motion = Motion(points.copy(), velocities.copy(), np.zeros((count, 3), np.float32))
    pull_along_ties(ties, 0.5, motion)

    strengths = np.zeros((count, count))
    np.add.at(strengths, (np.arange(count)[:, None], ties.partners), ties.strengths)
    towards = points - points[:, None]
    springs = (strengths + strengths.T) / (1 + lengths(towards) ** 2 / 0.25)
    pulls, stiffness = (springs[..., None] * towards).sum(axis=1), springs.sum(axis=1, keepdims=True)
    assert motion.pulls == pytest.approx(np.hstack([pulls, stiffness]), abs=1e-4)

    move_points(slopes, Pace(push=0.3, momentum=0.8, longest_step=0.5), motion)
    steps = 0.8 * velocities + 0.5 * (pulls - 0.3 * slopes) / (stiffness + 0.1)
    steps *= np.minimum(1, 0.5 / lengths(steps))[:, None]
    assert motion.points == pytest.approx(points + steps, abs=1e-4)
    assert motion.velocities == pytest.approx(steps, abs=1e-4)
    assert not motion.pulls.any()


@given(seeds, st.integers(1, 30), st.sampled_from([0, 0.1, 5]))
def test_fitting_into_the_disc(rng, count, radius):
    points = in_disc(rng, count, radius) ** 3 + 2
    expected = points - points.mean(axis=0, dtype=np.float64)
    expected *= 0.6 / max(0.6, lengths(expected).mean())
    expected /= np.maximum(1, lengths(expected))[:, None]
    fit_into_disc(points, 0.6)
    assert points == pytest.approx(expected, abs=1e-5)


def test_two_discs_part_until_they_touch():
    """They overlap by 2. The small one has a tenth of the mass, and so goes nine tenths of the way."""
    centres = np.float32([[0, 0], [2, 0], [50, 0], [50, 0]])
    separate_discs(centres, np.array([3.0, 1, 1, 1]))
    assert centres == pytest.approx(np.array([[-0.2, 0], [3.8, 0], [52, 0], [50, 0]]))


def test_two_points_part_until_they_are_a_cell_apart():
    points = np.float32([[-0.05, 0], [0.05, 0], [1, 0], [0, -1], [0, -1]])
    separate_points(points, CellLists(np.full((12, 12), NO_POINT, np.int32), np.empty(5, np.int32)))
    assert points[:4] == pytest.approx(np.array([[-0.1, 0], [0.1, 0], [1, 0], [0, -1]]))
    assert lengths(points[4] - points[3]) == pytest.approx(0.2)


@pytest.mark.parametrize("spread", [0, 0.02])
def test_clumps_are_opened_and_stay_apart(spread):
    rng = np.random.default_rng(1)
    clump = np.repeat([0, 1, 2], 300)
    points = spaced_out(np.float32([[-0.6, 0], [0.6, 0.2], [0, -0.7]])[clump] + in_disc(rng, 900, spread), 40)
    assert lengths(points).max() <= 1
    # Spread evenly, each would be 0.06 from the next.
    assert np.percentile(distances(points).min(axis=1), 5) > 0.02
    assert (clump[distances(points).argmin(axis=1)] == clump).mean() > 0.97


@given(seeds, st.integers(1, 12))
def test_regions_do_not_overlap_even_if_their_discs_do(rng, count):
    from matplotlib.path import Path

    discs = Discs(in_disc(rng, count, BOUNDING_RADIUS - 0.1), rng.uniform(0.01, 0.6, count))
    outlines = [outline(discs, disc) for disc in range(count)]
    for disc, corners in enumerate(outlines):
        assert lengths(corners).max() <= COAST + 1e-9
        assert Path(corners).contains_points(discs.centres).tolist() == [other == disc for other in range(count)]
        assert not any(Path(corners).contains_points(other).any() for other in outlines[:disc])


@given(st.lists(st.integers(1, 400), min_size=1, max_size=150), st.sampled_from([0, 2, 5000]))
def test_the_rim_is_thin_and_its_discs_do_not_overlap(sizes, mainland_pages):
    centres, radii = rim_discs(np.sort(sizes)[::-1], mainland_pages)
    assert (distances(centres) >= radii[:, None] + radii).all()
    assert (lengths(centres) + radii).max() <= 1.1
    assert not mainland_pages or (lengths(centres) - radii).min() > 1
