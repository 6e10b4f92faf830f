"""The title block, Markdown, maths and inline code."""

import pytest

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def test_title_block_contents_and_parameters(shop):
    html = shop.render("""
        ---
        title: "Level `r params$level`"
        author: [Ann, {name: Bo}]
        date: 2024-03-01
        params:
          level: {value: 0.9}
          sizes: !r 1:3
        output:
          html_document: {toc: true, number_sections: true}
        ---
        # One {.tabset}
        Sizes `r params$sizes`.

        ## Two
        # Notes {-}
    """)
    for expected in (
        "<h1>Level 0.9</h1>",
        '<p class="author">Ann, Bo</p>',
        '<p class="date">2024-03-01</p>',
        '<a href="#two">1.1 Two</a>',
        '<h1 id="one">1 One</h1>',
        '<h1 id="notes">Notes</h1>',
        "Sizes 1, 2, 3.",
    ):
        assert expected in html


def test_inline_numbers_are_written_as_knitr_writes_them(shop):
    codes = ["pi", "9999.5", "123456L", "123456.789", "1e5", "-2.5e10", "0.00012", "0", "NA"]
    text = shop.render("; ".join(f"`r {code}`" for code in codes), to="txt")
    assert text == (
        "3.1415927; 9999.5; 123456; 1.2345679 × 10⁵; 10⁵; -2.5 × 10¹⁰; 1.2 × 10⁻⁴; 0; NA\n"
    )


@pytest.mark.parametrize(
    "text", ["cars$speed and cars$dist", "from $5 to $6", "`a$b` or `c$d`", r"\$x\$"]
)
def test_dollars_that_are_not_maths(shop, text):
    assert "<math" not in shop.render(text)


@pytest.mark.parametrize(
    "text",
    [
        "$x_1 * y_2 * z$",
        r"\(x\)",
        "Thus\n$$\na\n+ b\n$$\nholds",
        r"$$a \\ b$$",
        "\\begin{eqnarray}\na &=& b\n\\end{eqnarray}",
        r"$$\begin{split} a &= \mbox{b} \end{split}$$",
        r"$$\bbox[yellow,5px]{x}$$",
    ],
)
def test_maths_becomes_mathml(shop, text):
    html = shop.render(text)
    assert html.count("<math") == 1
    assert "<li>" not in html
    assert "Warning" not in shop.err


def test_inline_code_inside_maths(shop):
    assert "<mn>0.25</mn>" in shop.render("$r = `r 1 / 4`$")
    assert shop.render("$p = `r 2e-5`$", to="md") == "$p = 2\\times 10^{-5}$\n"


def test_unknown_maths_shows_as_typed_with_a_warning(shop):
    assert "\\nope" in shop.render("One\ntwo $\\nope$")
    assert "doc.Rmd:2: Warning" in shop.err


def test_local_images_are_embedded(shop):
    shop.write("work/a dot.svg", SVG)
    text = """
        ![A dot](a%20dot.svg){width=20%} <img src="a dot.svg">

        ```{r}
        knitr::include_graphics("a dot.svg")
        ```
    """
    html = shop.render(text, "work/doc.Rmd")
    assert html.count('src="data:image/svg+xml;base64,') == 3
    assert 'alt="A dot" style="width: 20%"' in html


def test_an_image_on_the_web_becomes_a_link(shop):
    assert '<a href="https://example.org/a.png">A</a>' in shop.render(
        "![A](https://example.org/a.png)"
    )


def test_only_formatting_tags_are_kept(shop):
    html = shop.render('a<br><b onclick="f()">b</b><!-- c --><script>d</script>')
    assert "<p>a<br><b>b</b>&lt;script&gt;d&lt;/script&gt;</p>" in html


def test_a_chunk_inside_a_longer_fence_does_not_run(shop):
    assert "stop()" in shop.render("````\n```{r}\nstop()\n```\n````")


def test_quarto_s_hidden_content_is_left_out(shop):
    text = """
        ---
        date: last-modified
        ---
        ::: {.content-hidden}
        ::: {.callout-tip}
        # Secret
        :::
        ```{r}
        "secret"
        ```
        :::

        ::: {.content-visible when-format="pdf"}
        secret
        :::

        ::: {.content-hidden unless-format="html"}
        ::: {.callout-note title="Mind"}
        {{< include part.qmd >}}
        :::
        :::
    """
    html = shop.render(text, "work/doc.qmd")
    assert "secret" not in html.lower()
    assert "last-modified" not in html
    assert "<strong>Mind</strong>" in html
    assert "the shortcode 'include' is shown as it was typed" in shop.err
