"""What students' files hold beyond the tidy cases: stray options, lettered parts and LaTeX."""

import pytest


def chunk(header, code):
    return f"```{{r {header}}}\n{code}\n```\n"


def test_an_unknown_option_warns_once_and_is_not_evaluated(shop):
    page = shop.render(chunk("warnings=nope", "6 * 7") + chunk("warnings=F", "1"))
    assert "[1] 42" in page
    assert shop.err.count("no chunk option 'warnings'") == 1
    assert "doc.Rmd:1: Warning" in shop.err
    assert "Did you mean 'warning'?" in shop.err


def test_an_unknown_default_warns(shop):
    page = shop.render(chunk("", "knitr::opts_chunk$set(linewidth = 60)") + chunk("", "6 * 7"))
    assert "[1] 42" in page
    assert "no chunk option 'linewidth'" in shop.err


@pytest.mark.parametrize("header", ["message='hide'", "message=NA", "message='F'", "message=0"])
def test_other_ways_to_say_false(shop, header):
    assert "AB" not in shop.render(chunk(header, "message('A', 'B')"))


def test_subscripts_choose_statements(shop):
    text = chunk("echo=2:3, eval=-2", "10 + 1\n20 + 2\n30 + 3")
    assert " ".join(shop.render(text, to="txt").split()) == "[1] 11 > 20 + 2 > 30 + 3 [1] 33"
    assert shop.command("run", "doc.Rmd") == 0
    assert shop.out == "[1] 11\n[1] 33\n"


def test_an_appendix_shows_the_code_of_all_chunks(shop):
    appendix = chunk("ref.label=knitr::all_labels(), eval=FALSE", "")
    text = chunk("one, echo=FALSE", "10 + 1") + chunk("include=FALSE", "20 + 2") + appendix
    assert " ".join(shop.render(text, to="txt").split()) == "[1] 11 > 10 + 1 > 20 + 2"


def test_root_dir_is_the_folder_of_later_chunks(shop):
    shop.write("data/a.txt", "inside\n")
    text = chunk("", "knitr::opts_knit$set(root.dir = 'data')") + chunk("", "readLines('a.txt')")
    assert "inside" in shop.render(text)


def test_the_next_chunk_or_the_end_closes_a_chunk(shop):
    text = "```{r}\n10 + 1\n\n```{r}\n20 + 2\n"
    assert " ".join(shop.render(text, to="txt").split()) == "> 10 + 1 [1] 11 > 20 + 2 [1] 22"


@pytest.mark.parametrize("header", ["results='hidden'", "fig.show=TRUE", "out.width='wide'"])
def test_a_value_that_knitr_overlooks_only_warns(shop, header):
    assert "[1] 42" in shop.render(chunk(header, "6 * 7"))
    assert "has no effect" in shop.err


def test_the_inline_hook_writes_inline_values(shop):
    hooks = "knitr::knit_hooks$set(inline = function(x) round(x, 2), crop = knitr::hook_pdfcrop)"
    assert "is 3.14." in shop.render(chunk("", hooks) + "It is `r pi`.")
    assert "no knitr hook 'crop'" in shop.err


def test_a_chunk_of_css_does_not_stop_the_document(shop):
    assert "red" not in shop.render("```{css, echo=FALSE}\nh1 {color: red}\n```\nText")


@pytest.mark.parametrize(
    ("prose", "html"),
    [
        ("a. one\nb. two", '<p>one</p></li><li type="a" value="2"><p>two</p></li></ol>'),
        ("(c) one\n\n    more", '<li type="a" value="3"><p>one</p><p>more</p></li>'),
        ("iv) four", '<li type="i" value="4">'),
        ("1. one\n    a. inner", '<ol><li type="a" value="1"><p>inner</p>'),
        ("B. Russell wrote", "<p>B. Russell wrote</p>"),
        ("See part\na. Then stop", "<p>See parta. Then stop</p>"),
        ("Source  df\n------  --\nModel    1", "<th>df</th></tr><tr><td>Model</td><td>1</td>"),
        ("[a *b*]{.underline}", "<u>a <em>b</em></u>"),
        (r"\noindent\textbf{a \emph{b}} c", "<p><strong>a <em>b</em></strong> c</p>"),
        (r"\textbf{open", r"<p>\textbf{open</p>"),
        (r"\subsection*{Part <i}", ">Part &lt;i</h2>"),
        ("\\begin{itemize}\n  \\item a\n  \\item b\n\\end{itemize}", "<ul><li>a<li>b</ul>"),
        ("\\newcommand{\\E}{Q}\n\n$\\E$", "<mi>Q</mi>"),
        ("\\DeclareMathOperator{\\V}{Var}\n\n$\\V x$", ">Var</mi>"),
        ("R$^2$ is high", 'R<span class="maths">'),
        ("$$\n\\begin{aligned}a \\\\\n\n z\\end{aligned}\n$$", "<mi>z</mi>"),
        (r"$95% = z$", "<mi>z</mi>"),
        (r"$\text{body_mass}$", "body_mass</mtext>"),
        (r"$$\Large x \tag{1}$$", "(1)</mtext>"),
        ("```{=html}\n<b>x</b><script>\n```", "<b>x</b>&lt;script&gt;"),
    ],
)
def test_prose(shop, prose, html):
    assert html in shop.render(prose).replace("\n", "")
    assert "Warning" not in shop.err


def test_a_table_theme_passes_its_styles_on(shop):
    code = "library(kableExtra); kable_classic(kbl(head(cars)), 'striped', full_width = TRUE)"
    assert 'class="striped at-centre wide"' in shop.render(chunk("", code))


def test_quarto_numbers_figures_and_tables(shop):
    text = (
        "See @fig-b, @tbl-c and @fig-none.\n"
        + chunk("fig-a", "plot(1)")
        + chunk("", "#| label: fig-b\n#| fig-cap: Two\nplot(2)")
        + chunk("tbl-c", "knitr::kable(head(cars), caption = 'Cars')")
    )
    page = shop.render(text, "doc.qmd")
    assert "See Figure 2, Table 1 and @fig-none." in page
    assert "<figcaption>Figure 2: Two</figcaption>" in page
    assert "<caption>Table 1: Cars</caption>" in page
