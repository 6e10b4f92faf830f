"""`rlite render`, `run` and `check` on documents, and their errors."""

import pytest

DOCUMENT = """
---
params: {n: 2}
---
Half is `r (half <- params$n / 2)`.

```{r}
readLines("beside.txt")
half
```

```{r, eval = FALSE}
not R at all
```
"""


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("Text\n\n```{r}\n1\nnope\n```", 5, "object 'nope' not found"),
        ("Text\n\n```{r}\n1 +* 2\n```", 4, "Syntax error"),
        ("One\ntwo `r nope`", 2, "object 'nope' not found"),
        ("Text\n```{r}\n1\nSome words\n```{r}\n2\n```", 2, "never closed"),
        ("Text\n```{r child='a.Rmd'}\n```", 2, "no chunk option 'child'"),
        ("Text\n```{r ref.label='a'}\n```", 2, "no chunk has the label 'a'"),
        ("Text\n```{r echo=}{}\n```", 2, "Syntax error"),
        ("```{r}\n#| label: a\n#| fig-width: wide\n```", 3, "invalid chunk option 'fig-width'"),
        ("```{r}\n1\nknitr::opts_chunk$set(echo = NA)\n```", 3, "TRUE or FALSE"),
        ("Text\n```{python}\n1\n```", 2, "cannot run a chunk of python"),
        ("---\nauthor: a\ntitle: a: b\n---", 3, "invalid YAML"),
        ("```{r}\n1\n```\nOne\n![](gone.png)", 5, "gone.png"),
        ("![](doc.Rmd)", 1, "cannot embed"),
    ],
)
def test_errors_name_the_line(shop, text, line, message):
    report = shop.failure(text)
    assert report.startswith(f"doc.Rmd:{line}: ")
    assert message in report


def test_a_failure_leaves_the_old_document_whole(shop):
    shop.write("doc.html", "old")
    assert shop.failure("#' Prose\n1\nstop('no')", "doc.R").startswith("doc.R:3: Error: no")
    assert (shop.folder / "doc.html").read_text() == "old"


def test_the_source_is_never_overwritten(shop):
    assert shop.command("render", shop.write("doc.txt", "1"), "-o", "doc.txt") == 1
    assert (shop.folder / "doc.txt").read_text() == "1"


def test_an_unknown_format_is_a_wrong_call(shop):
    with pytest.raises(SystemExit, match="2"):
        shop.command("render", shop.write("doc.R", "1"), "-o", "doc.pdf")


def test_quit_ends_the_document(shop):
    assert shop.render("1\nquit()\n2", "doc.R", "txt") == "> 1\n[1] 1\n> quit()\n"


def test_run_prints_the_results_from_the_folder_of_the_document(shop):
    shop.write("work/beside.txt", "here\n")
    assert shop.command("run", shop.write("work/doc.Rmd", DOCUMENT)) == 0
    assert shop.out == '[1] "here"\n[1] 1\n'


def test_check_reads_chunks_inline_code_and_options(shop):
    assert shop.command("check", shop.write("doc.Rmd", DOCUMENT)) == 0
    text = "`r nope(1)`\n```{r child = 'a.Rmd'}\nabsent(2)\n```"
    assert shop.command("check", shop.write("doc.qmd", text)) == 1
    assert [line for line in shop.out.splitlines() if line.startswith("doc")] == [
        "doc.qmd:1: rlite lacks the function nope()",
        "doc.qmd:2: rlite has no chunk option 'child'",
        "doc.qmd:3: rlite lacks the function absent()",
    ]


def test_templates_of_ones_own(shop):
    script = shop.write("doc.R", "lm(dist ~ speed, cars)")
    shop.write("own/text/lm.txt", "Fitted {{ call }}\n")
    shop.write("own/html/page.css", "body { color: teal }")
    for arguments in (["--templates", "own", script], [script, "--templates", "own"]):
        assert shop.command("run", *arguments) == 0
        assert shop.out == "Fitted lm(formula = dist ~ speed, data = cars)\n"
    assert shop.command("render", script, "--templates", "own") == 0
    assert "color: teal" in (shop.folder / "doc.html").read_text()
