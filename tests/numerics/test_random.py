"""The array methods must give the draws, and use the words, of the plain step-by-step ones."""

import numpy as np
import pytest

from rlite.numerics.random import continuous, sampling
from rlite.numerics.random.binomial import LargeMeanBinomial
from rlite.numerics.random.hypergeometric import hypergeometric_sampler
from rlite.numerics.random.poisson import LargeMeanPoisson, MixedPoisson, poisson_sampler
from rlite.numerics.random.rejection import draw_many
from rlite.numerics.random.stream import RandomStream

SAMPLERS = [
    continuous.Exponential(),
    *map(continuous.gamma_sampler, [0.2, 1.0, 6.0, 50.0]),
    continuous.Beta(0.4, 3.0),
    continuous.Student(1.0),
    continuous.Student(4.0),
    continuous.Fisher(1.0, 5.0),
    LargeMeanPoisson(10.0),
    LargeMeanPoisson(3000.0),
    poisson_sampler(4.0),
    MixedPoisson(continuous.Exponential(), 8.0),
    MixedPoisson(continuous.gamma_sampler(0.5), 30.0),
    hypergeometric_sampler(7.0, 10.0, 8.0),
    hypergeometric_sampler(100.0, 200.0, 90.0),
    LargeMeanBinomial(70.0, 0.45),
]


def seeded(seed):
    stream = RandomStream()
    stream.seed(seed)
    return stream


@pytest.mark.parametrize("count", [101, 700, 12000])
@pytest.mark.parametrize("sampler", SAMPLERS, ids=lambda sampler: type(sampler).__name__)
def test_many_draws_equal_single_draws(sampler, count):
    together, singly = seeded(count), seeded(count)
    expected = [sampler.draw(singly) for _ in range(count)]
    np.testing.assert_allclose(draw_many(together, sampler, count), expected, rtol=1e-11)
    assert together.uniform() == singly.uniform()


@pytest.mark.parametrize(("n", "size"), [(1, 1), (64, 64), (900, 10), (1025, 1025), (5000, 3000)])
def test_sample_equals_taking_from_a_pool(n, size):
    together, singly = seeded(n), seeded(n)
    pool, expected = list(range(n)), []
    for _ in range(size):
        (place,) = sampling.with_replacement(singly, len(pool), 1)
        expected.append(pool[place])
        pool[place] = pool[-1]
        pool.pop()
    assert sampling.without_replacement(together, n, size).tolist() == expected
    assert together.uniform() == singly.uniform()


def test_looking_ahead_leaves_the_stream_unchanged():
    curious = seeded(1)
    curious.peek(10000)
    assert curious.uniforms(20000).tolist() == seeded(1).uniforms(20000).tolist()


def test_unseeded_streams_differ():
    assert RandomStream().uniforms(4).tolist() != RandomStream().uniforms(4).tolist()
