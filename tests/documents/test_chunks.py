"""What chunks show, under each option."""

import re

import pytest

NOISY = 'print(42); message("note"); warning("careful")'


def chunk(header, code):
    return f"```{{r{header}}}\n{code}\n```\n"


def shown(html):
    return re.findall(r'<pre class="(\w+)"|<(figure|table)', html)


def kinds(html):
    return " ".join(map("".join, shown(html)))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", "source output message warning"),
        (" a label, echo=FALSE", "output message warning"),
        (" label echo=F,", "output message warning"),
        (", eval = 1 > 2", "source"),
        (" include=FALSE", ""),
        (" results='hide'", "source message warning"),
        (" message=FALSE, warning=FALSE", "source output"),
        (" cache=TRUE, fig.retina=2", "source output message warning"),
    ],
)
def test_options_choose_what_shows(shop, header, expected):
    assert kinds(shop.render(chunk(header, NOISY))) == expected


@pytest.mark.parametrize(
    "settings", ["#| echo: false\n#| warning: !expr 1 > 2", "#| echo = FALSE,\n#| warning = FALSE"]
)
def test_options_on_comment_lines(shop, settings):
    assert kinds(shop.render(chunk("", f"{settings}\n{NOISY}"), "doc.qmd")) == "output message"


def test_defaults_reach_later_chunks_and_yield_to_their_own(shop):
    text = chunk("", "knitr::opts_chunk$set(echo = FALSE)") + chunk("", "1") + chunk(" echo=T", "2")
    assert kinds(shop.render(text)) == "source output source output"


def test_quarto_defaults(shop):
    text = "---\nexecute:\n  echo: false\n---\n" + chunk("", "1")
    assert kinds(shop.render(text, "doc.qmd")) == "output"


def test_results_follow_their_statement_unless_held(shop):
    code = "# first\nc(1,\n  2)\n3; 4"
    assert shop.render(chunk("", code), to="txt") == (
        "> # first\n> c(1,\n+   2)\n[1] 1 2\n> 3; 4\n[1] 3\n[1] 4\n"
    )
    assert shop.render(chunk(" results='hold', comment='#>'", "1\n2"), to="md") == (
        "```r\n1\n2\n```\n\n```\n#> [1] 1\n#> [1] 2\n```\n"
    )
    assert shop.render(chunk(" collapse=TRUE", "1"), to="md") == "```r\n1\n## [1] 1\n```\n"


def test_summaries_are_real_tables(shop):
    html = shop.render(chunk("", "summary(lm(dist ~ speed, cars))"))
    assert '<th scope="row" class="left">speed</th><td class="right">3.9324</td>' in html


def test_a_plot_shows_once_after_its_last_addition(shop):
    html = shop.render(chunk("", "plot(cars)\n1\nabline(h = 50)\n2"))
    assert kinds(html) == "source output source figure source output"
    assert 'alt="Scatterplot of dist' in html


def test_figure_options(shop):
    header = " echo=F, fig.width=4, fig.cap=c('*One*', 'Two'), fig.alt='Dots', fig.align='right'"
    html = shop.render(chunk(header + r", out.width='0.5\\linewidth'", "for (i in 1:2) plot(i)"))
    assert re.findall("<figcaption>(.*)</figcaption>", html) == ["<em>One</em>", "Two"]
    assert html.count('<figure class="right">') == 2
    assert html.count('alt="Dots" width="384" style="width: 50%;') == 2


@pytest.mark.parametrize(
    ("header", "figures"), [("fig.keep='last'", 1), ("fig.show='hide'", 0), ("fig.show='hold'", 2)]
)
def test_which_figures_are_kept(shop, header, figures):
    text = shop.render(chunk(f" {header}", "plot(1)\nplot(2)"), to="txt")
    assert text.startswith("> plot(1)\n> plot(2)\n")
    assert text.count("[Figure:") == figures


def test_par_lasts_through_a_script_but_not_through_r_markdown(shop):
    script = "par(mfrow = c(1, 2))\n#' Prose\nplot(1)\nplot(2)"
    assert shop.render(script, "doc.R", "txt").count("[Figure:") == 1
    markdown = chunk("", "par(mfrow = c(1, 2))") + chunk("", "plot(1)\nplot(2)")
    assert shop.render(markdown, to="txt").count("[Figure:") == 2
    assert not list(shop.folder.glob("*.pdf"))


def test_markdown_keeps_its_figures_in_a_folder(shop):
    assert "](out_files/figure-1.svg)" in shop.render("plot(cars)", "doc.rl", "md")
    assert (shop.folder / "out_files/figure-1.svg").read_text().startswith("<svg")


@pytest.mark.parametrize("format", ["pipe", "html", "latex"])
def test_kable_is_a_table_in_any_format(shop, format):
    html = shop.render(chunk("", f"knitr::kable(cars[1, ], '{format}', caption = 'One')"))
    assert "<caption>One</caption>" in html
    assert '<tr><td class="right">4</td><td class="right">2</td></tr>' in html


def test_kable_styling(shop):
    code = "library(kableExtra)\nkbl(cars[1, ]) %>% kable_styling('striped', position = 'left')"
    assert '<table class="striped at-left">' in shop.render(chunk("", code))


def test_as_is_output_is_markdown(shop):
    html = shop.render(chunk(" results='asis'", r"cat('## Part', 1, '\n\n**bold**')"))
    assert "<h2>Part 1</h2>\n<p><strong>bold</strong></p>" in html


def test_an_allowed_error_shows_and_the_chunk_goes_on(shop):
    text = shop.render(chunk(" error=TRUE, echo=FALSE", "stop('no')\n2"), to="txt")
    assert text == "Error: no\n[1] 2\n"


def test_a_script_has_prose_and_options_only_between_statements(shop):
    script = """
        #' Prose
        #+ geom_point(size = 2)
        f <- function() {
          #' a comment
          1
        }
        #+ quiet, echo = FALSE
        f()
    """
    assert shop.render(script, "doc.R", "txt") == (
        "Prose\n\n> #+ geom_point(size = 2)\n> f <- function() {\n+   #' a comment\n+   1\n+ }\n\n"
        "[1] 1\n"
    )


def test_a_chunk_stays_inside_its_quotation_or_list(shop):
    html = shop.render("> ```{r}\n> x <- 1\n>\n> x\n> ```\n\n- a\n  ```{r}\n  2\n  ```\n- b")
    assert re.search(r"(?s)<blockquote>.*\[1\] 1.*</blockquote>.*<li>.*\[1\] 2.*</li>.*<li>", html)


def test_stargazer_is_a_table_in_any_type(shop):
    html = shop.render(chunk(" results='asis'", "stargazer::stargazer(lm(dist ~ speed, cars))"))
    assert '<td class="left">speed</td><td class="centre">3.932***</td>' in html
