"""The shell of every page, and the browser check itself."""

from rlite.render.views import render_html


def test_the_empty_page_is_sound(visit, tmp_path):
    path = tmp_path / "page.html"
    path.write_text(render_html("page", {}))
    assert visit(path).problems == []


def test_the_browser_check_sees_each_kind_of_problem(visit, tmp_path):
    path = tmp_path / "page.html"
    path.write_text('<div style="width: 900px">wide</div><img src="gone.png"><script>f()</script>')
    kinds = {problem.split(":")[0] for problem in visit(path).problems}
    assert kinds == {"console", "request", "script", "sideways scroll"}
