"""Random subscripts against a plain Python model of R's rules."""

import random

import pytest


def code_for(elements):
    spelled = ("NA" if one is None else str(one).upper() for one in elements)
    return f"c({', '.join(spelled)})"


def random_subscript(chance, length):
    """R code for a subscript, and the positions from 0 that it selects."""
    match chance.choice(["positive", "negative", "logical"]):
        case "positive":
            numbers = [chance.randint(0, length + 2) for _ in range(chance.randint(1, 5))]
            return code_for(numbers), [number - 1 for number in numbers if number]
        case "negative":
            numbers = [chance.randint(1, length + 2) for _ in range(chance.randint(1, 3))]
            return f"-{code_for(numbers)}", [at for at in range(length) if at + 1 not in numbers]
    flags = [chance.random() < 0.5 for _ in range(chance.randint(1, length + 1))]
    reach = range(max(length, len(flags)))
    return code_for(flags), [at for at in reach if flags[at % len(flags)]]


@pytest.mark.parametrize("seed", range(8))
def test_a_sequence_of_reads_and_writes(r, seed):
    chance = random.Random(seed)
    model = [chance.randint(1, 99) for _ in range(6)]
    r(f"x <- as.integer({code_for(model)})")
    for _ in range(60):
        subscript, positions = random_subscript(chance, len(model))
        expected = [model[at] if at < len(model) else None for at in positions]
        assert r.value(f"x[{subscript}]").tolist() == expected, subscript

        new = [chance.randint(1, 99) for _ in range(chance.choice([1, len(positions)]) or 1)]
        r(f"x[{subscript}] <- as.integer({code_for(new)})")
        # A logical subscript stretches the vector to its own length, even where it is FALSE.
        reach = subscript.count(",") + 1 if "E" in subscript else max(positions, default=-1) + 1
        model += [None] * (reach - len(model))
        for order, at in enumerate(positions):
            model[at] = new[order % len(new)]
        assert r.value("x").tolist() == model, subscript


@pytest.mark.parametrize("seed", range(4))
def test_a_matrix_and_its_data_frame_give_the_same_cells(r, seed):
    chance = random.Random(seed)
    r("m <- matrix(1:20, 5); d <- as.data.frame(m)")
    for _ in range(30):
        rows, columns = chance.sample(range(1, 6), 3), chance.sample(range(1, 5), 2)
        where = f"[{code_for(rows)}, {code_for(columns)}]"
        r(f"m{where} <- 101:106; d{where} <- 101:106")
        assert r.value(f"c(m{where})").tolist() == list(range(101, 107))
        assert r.value("unlist(d)").tolist() == r.value("m").tolist()
        r("m[] <- 1:20; d[] <- m")
