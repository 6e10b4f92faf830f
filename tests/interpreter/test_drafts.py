"""Vectors are changed in place, yet no other variable ever sees a change."""

import random

import pytest

from rlite.interpreter.drafts import Draft

START = """
v <- c(1, 2, 3); m <- matrix(0, 2, 3); l <- list(a = c(1, 2, 3), b = list(c = c(1, 2, 3)))
d <- data.frame(p = c(1, 2, 3), q = c(4, 5, 6)); e <- new.env(); e$z <- c(1, 2, 3)
"""
EDITS = [
    "v[i] <- k", "v[length(v) + 1] <- k", "v[c(1, i)] <- k", "v[[i]] <- k", "m[2, i] <- k",
    "m[, i] <- c(k, -k)", "l$a[i] <- k", "l$b$c[i] <- k", "l[['a']][i] <- k", "l$a <- v",
    "l[[paste0('n', k)]] <- v", "d$p[i] <- k", "d[i, 'q'] <- k", "d[i, ] <- c(k, -k)",
    "e$z[i] <- k", "e$z <- v", "v <- l$a", "(function() v[i] <<- k)()",
    "names(l$a)[i] <- k", "l[[paste0('m', k)]]$z <- v", "attr(l$b, 'k') <- k",
]  # fmt: skip
READS = [
    "v", "v[]", "v[1:2]", "m", "m[, 2]", "m[, ]", "l", "l$a", "l$b", "l[['b']]$c", "l[1]", "d",
    "d$p", "d[, 'q']", "d[['p']]", "d[1:3, ]", "e$z", "get('v')", "mget('l')", "identity(m)",
    "as.list(e)", "+v", "names(l)",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(10))
def test_no_edit_reaches_a_value_that_was_read_before(r, seed):
    chance = random.Random(seed)
    r(START)
    seen = []
    for k in range(150):
        r(f"i <- {chance.randint(1, 3)}L; k <- {k + 10}; {chance.choice(EDITS)}")
        if chance.random() < 0.3:
            r(f"kept{k} <- {chance.choice(READS)}")
            seen.append((k, r(f"dput(kept{k})")))
    assert [(k, r(f"dput(kept{k})")) for k, _ in seen] == seen


@pytest.mark.parametrize(
    "step",
    [
        "v[i] <- v[i - 1] + rnorm(1)",
        "v[length(v) + 1] <- rnorm(1)",
        "l[[length(l) + 1]] <- i",
        "l[[paste0('key', i)]] <- i",
        "l$b$c[i] <- l$b$c[i - 1]",
        "{ l[[i]] <- i; names(l[[i]]) <- 'a' }",
        "big$p[i] <- big$p[i - 1] + nrow(big)",
        "big[i, 'p'] <- big[i - 1, 'q']",
        "big[i, ] <- list(i, i, 'a', big$day[1])",
        "e$z[i] <- e$z[i - 1]",
        "big$g[i] <- if (big$g[i - 1] == 'a') 'b' else 'a'",
        "big[i, 'g'] <- 'b'",
        "big$day[i] <- big$day[i - 1] + 1",
    ],
)
def test_filling_in_a_loop_copies_only_at_the_start(r, monkeypatch, step):
    copies, own = [], Draft._own
    monkeypatch.setattr(Draft, "_own", lambda draft: copies.append(draft.private) or own(draft))
    r(START + "big <- data.frame(p = numeric(150), q = 0, g = gl(2, 75, labels = c('a', 'b')))")
    r("big$day <- as.Date('2024-01-01')")
    r(f"for (i in 2:150) {step}")
    assert copies.count(False) <= 5
    assert len(copies) > 100 or step.startswith("v[i]")


def test_a_long_vector_is_edited_by_its_current_names(r):
    code = """
        x <- setNames(numeric(200), paste0("k", c(1:199, 5)))
        for (k in names(x)) x[k] <- x[k] + 1
        names(x)[5] <- "new"
        for (i in 1:3) x["k5"] <- x["k5"] + 10
        unname(c(x["new"], x[200], x["none"]))
    """
    assert r(code) == "[1]  2 30 NA\n"


def test_a_loop_does_not_write_out_a_huge_sequence(r):
    assert r("n <- 2e9; for (i in 3:n) if (i > 500) break; dput(i)") == "501L\n"
    assert r("s <- 0; for (i in 0:200000.5) s <- s + i; s") == "[1] 20000100000\n"
