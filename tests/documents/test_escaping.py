"""Data stays text, by every route into a document."""

from markdown_it import MarkdownIt

DOCUMENT = r"""
---
title: "`r '<script>'`"
toc: true
---
```{r}
odd <- "<script>alert(1)</script> <img src=x> ![a](b.png) [c](d) `r 1` \ufdd10\ufdd2"
d <- data.frame(`<script>` = c(1, 3, 2, 5), y = c(2, 4, 4, 7), odd, check.names = FALSE)
d
summary(lm(y ~ `<script>`, d))
cat("```\n", odd, "\n")
message(odd)
warning(odd)
knitr::kable(d, "html", caption = odd, escape = FALSE)
```

# About `r odd`

Inline `r odd`, in maths $x = `r odd`$ and <b title="`r paste0('"', odd)`">in a tag</b>.

```{r, results = "asis", fig.cap = odd, fig.alt = odd}
cat("```\n")
plot(d[1:2], main = "<script>")
cat(odd, "\n\n<div>\n")
```
"""


def test_in_a_browser(shop, visit):
    shop.render(DOCUMENT)
    seen = visit(shop.folder / "out.html")
    assert seen.problems == []
    assert seen.page.title() == "<script>"
    assert seen.page.locator("script, main a:not(nav a)").count() == 0
    assert seen.page.locator("img").count() == 1
    assert seen.page.locator("th").get_by_text("<script>", exact=True).count() == 2


def test_in_html(shop):
    html = shop.render(DOCUMENT)
    assert "<script" not in html
    assert html.count("<img") == 1


def test_in_markdown(shop):
    html = MarkdownIt().enable("table").render(shop.render(DOCUMENT, to="md"))
    assert "<script" not in html
    assert "<a " not in html
    assert html.count("<img") == 1
