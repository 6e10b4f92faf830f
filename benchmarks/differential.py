"""Fit random formulas to random data in R and in rlite, and compare everything that comes out.

    python -m benchmarks.differential [--cases 2000] [--seed 1]

The data have factors, text, logicals, missing values, weights, collinear columns and as few as
three rows. Names must be equal; coefficients, errors and predictions must agree to 7 digits.
"""

import argparse
import math
import random
import sys
import tempfile

from benchmarks.processes import RLITE, RSCRIPT, run_script

ATOMS = [
    *("a", "b", "c", "g", "h", "s", "flag", "o") * 3,
    *("twin", "k", "log(p)", "I(a^2)", "I(a * b)", "factor(k)", "sqrt(p)", "I(a > 0)"),
    *("poly(p, 2)", "poly(a, 2, raw = TRUE)", "scale(c)", "cut(p, c(0, 4, 20))", "cbind(a, p)"),
]
OPERATORS = ["+"] * 6 + [":", ":", "*", "*", "-", "/", "%in%"]
PRELUDE = """
options(warn = -1)
numbers <- function(label, x) cat(label, sprintf("%.12g", x), "\\n", sep = "|")
report <- function(fit, d) {
  cat("names", names(coef(fit)), "\\n", sep = "|")
  numbers("coef", coef(fit))
  numbers("sizes", c(nobs(fit), df.residual(fit), fit$rank, fit$assign))
  used <- d[rownames(model.frame(fit)), ][weights(fit) %||% TRUE > 0, ]
  numbers("predict", predict(fit, used))
  if (df.residual(fit) > 0 && fit$rank > 0 && sigma(fit) > 1e-8) {
    s <- summary(fit)
    numbers("errors", coef(s)[, 2])
    numbers("fit", c(s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic, AIC(fit)))
    numbers("residuals", resid(fit))
    numbers("interval", predict(fit, head(used, 3), interval = "confidence"))
    cat("terms", rownames(anova(fit)), "\\n", sep = "|")
    numbers("squares", anova(fit)[["Sum Sq"]])
  }
}
"""


def random_terms(chance, depth):
    if not depth or chance.random() < 0.25:
        return chance.choice(ATOMS)
    left, right = random_terms(chance, depth - 1), random_terms(chance, depth - 1)
    text = f"{left} {chance.choice(OPERATORS)} {right}"
    return chance.choice([text] * 6 + [f"({text})"] * 3 + [f"({text})^2"])


def random_data(chance):
    rows = chance.choice([3, 5, 8, 15, 30, 30, 60, 60])
    missing = chance.choice([0, 0, 0.1])

    def column(draw, holes=0.0):
        cells = ("NA" if chance.random() < holes else str(draw()) for _ in range(rows))
        return f"c({', '.join(cells)})"

    def number():
        return round(chance.gauss(0, 2), 3)

    def labels(letters, holes=0.0):
        return column(lambda: f'"{chance.choice(letters)}"', holes)

    return f"""d <- data.frame(
      y = {column(number, missing)}, a = {column(number)}, b = {column(number, missing)},
      c = {column(number)}, p = {column(lambda: round(chance.uniform(1, 9), 3))},
      k = {column(lambda: f"{chance.randint(1, 3)}L")}, s = {labels("uvw", missing)},
      g = factor({labels("abc")}, letters[1:4]), h = factor({labels("xy", missing)}),
      o = ordered({labels("lmn")}), flag = {column(lambda: chance.choice(["TRUE", "FALSE"]))},
      w = {column(lambda: chance.choice([0, 0.5, 1, 1, 2, 3, 3]))})
    d$twin <- 2 * d$a - d$c"""


def random_case(chance, number):
    extra = chance.choice(["", "", "", "", " - 1", " + 0", " + offset(p)"])
    formula = f"y ~ {random_terms(chance, chance.randint(1, 3))}{extra}"
    options = [", weights = w", ", subset = p > 2", ", na.action = na.exclude"]
    call = f"lm({formula}, d{''.join(one for one in options if chance.random() < 0.2)})"
    return f"""cat("case {number}: {call}\\n")
    {random_data(chance)}
    tryCatch(report({call}, d), error = function(e) cat("error\\n"))
    """


def script(cases, seed):
    chance = random.Random(seed)
    return PRELUDE + "".join(random_case(chance, number) for number in range(cases))


def agree(expected, actual):
    """Whether two lines say the same. Numbers are judged against the largest on the line."""
    cells = expected.split("|"), actual.split("|")
    if expected == actual or len(cells[0]) != len(cells[1]) or cells[0][0] in ("names", "terms"):
        return expected == actual
    first, second = ([float(x.replace("NA", "nan")) for x in line[1:-1]] for line in cells)
    size = max((abs(x) for x in first if math.isfinite(x)), default=0)
    return all(
        math.isclose(x, y, rel_tol=1e-7, abs_tol=1e-9 * size + 1e-11) or (x != x and y != y)
        for x, y in zip(first, second, strict=True)
    )


def differences(expected, actual):
    """For each case that differs, its title and the first pair of lines that do."""
    for theirs, ours in zip(expected.split("case "), actual.split("case "), strict=True):
        lines = [*theirs.splitlines(), "end"], [*ours.splitlines(), "end"]
        for pair in zip(*lines, strict=False):
            if not agree(*pair):
                yield lines[0][0], *pair
                break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        code = script(arguments.cases, arguments.seed)
        outputs = [run_script(command, code, folder).printed for command in (RSCRIPT, RLITE)]
    found = list(differences(*outputs))
    for title, theirs, ours in found:
        print(f"{title}\n  R      {theirs[:200]}\n  rlite  {ours[:200]}")
    refused = outputs[0].count("\nerror\n")
    print(f"{len(found)} of {arguments.cases} cases differ; R refused {refused}")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
