"""The report as a web page, and from the command line."""

import pytest

from rlite.cli import main

ODD_NAMES = """
d <- data.frame(anscombe$y3, anscombe$x3, rep(c("<img src=x>", "</table>"), length.out = 11))
names(d) <- c("<script>", strrep("long", 30), "{{ g }}")
rownames(d)[3] <- "<b>three</b>"
units <- c(`<script>` = "<i>")
"""


@pytest.mark.parametrize(
    ("fit", "texts"),
    [
        ("lm(`<script>` ~ ., d[1:2])", ["How <script> varies", "<b>three</b>", "<i> higher"]),
        ("lm(`<script>` ~ ., d[-2])", ["{{ g }} = <img src=x>"]),
        ("lm(`<script>` ~ ., d)", ["Added-variable plot: <script> against"]),
    ],
)
def test_names_stay_text_and_the_page_fits_a_phone(r, tmp_path, visit, fit, texts):
    assert r(f"{ODD_NAMES}report({fit}, 'report.html', units)") == ""
    seen = visit(tmp_path / "report.html")
    assert seen.problems == []
    assert [text for text in texts if text not in seen.text] == []
    assert seen.page.locator("script, b, i").count() == 0
    images = "[...document.images].map(image => image.naturalWidth > 0 && image.alt.length > 20)"
    assert set(seen.page.evaluate(images)) == {True}


def test_a_page_does_not_grow_with_the_rows(r, tmp_path):
    r("set.seed(1); d <- as.data.frame(matrix(rnorm(8e5), ncol = 8)); fit <- lm(V1 ~ ., d)")
    r("report(fit, 'large.html')")
    page = (tmp_path / "large.html").read_text()
    assert "A random 3,000 of the rows are drawn" in page
    assert len(page) < 600_000


@pytest.fixture
def data(r, tmp_path, monkeypatch):
    r("write.csv(setNames(women, c('height in', 'weight')), 'women.csv', row.names = FALSE)")
    monkeypatch.chdir(tmp_path)
    return "women.csv"


def test_the_command_prints_code_that_runs_by_itself(r, data, capsys):
    options = ["--units", "weight=lb", "--at", "height in=60,80", "--cases", "women"]
    assert main(["report", data, "weight ~ `height in`", *options]) == 0
    text = capsys.readouterr().out
    assert "women 1 unit higher in height in were 3.450 lb higher" in " ".join(text.split())
    assert "extrapolated" in text
    code = text[text.index("    d <- read_data") : text.index("\nPredictions\n")]
    assert "Analysis of Variance Table" in r(code)


def test_the_command_writes_a_page_with_the_users_wording(data, tmp_path):
    own = tmp_path / "own" / "text" / "report"
    own.mkdir(parents=True)
    (own / "notes.txt").write_text("Hinweise\n\nEs gibt {{ n }} Zeilen.\n")
    assert main(["report", data, "weight ~ .", "-o", "out.html", "--templates", "own"]) == 0
    assert "<h2>Hinweise</h2>\n<p>Es gibt 15 Zeilen.</p>" in (tmp_path / "out.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["women.csv", "weight ~ height in"], "The columns are `height in`, weight."),
        (["women.csv", "wieght ~ 1"], "Did you mean 'weight'?"),
        (["men.csv", "y ~ x"], "men.csv"),
        (["women.csv", "weight ~ .", "--units", "lb"], "--units speed=mph"),
        (["women.csv", "weight ~ .", "-o", "women.csv"], "overwrite the data"),
        (["women.csv", "weight ~ .", "-o", "no/such.html"], "such.html"),
    ],
)
def test_the_command_names_what_is_wrong(data, capsys, arguments, cause):
    assert main(["report", *arguments]) == 1
    assert cause in capsys.readouterr().err
