import numpy as np
import pytest

from rlite.errors import RError
from rlite.render.coefficients import coefficient_table
from rlite.render.settings import PrintSettings
from rlite.render.table import Column, Table
from rlite.render.vectors import NamedValues
from rlite.render.views import TemplateView, Text, templates_from

HEADERS = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"]


def coefficients(label="wt"):
    numbers = np.array([[-5.3445, 0.5591, -9.559, 1.29e-10]])
    return coefficient_table(numbers, [label], HEADERS, PrintSettings(digits=4))


def own_template(folder, path, text):
    (folder / path).parent.mkdir(exist_ok=True)
    (folder / path).write_text(text, encoding="utf-8")


def test_a_table_wraps_into_blocks_of_columns():
    table = Table(["r"], [Column("first", ["1"]), Column("second", ["2"])], width=12)
    assert table.text() == "  first\nr     1\n  second\nr      2\n"


def test_html_has_one_table_however_narrow_the_console():
    html = Table(["r"], [Column("first", [" 1"]), Column("second", ["2"])], width=12).html()
    assert html.count("<table>") == 1
    assert '<td class="right">1</td><td class="right">2</td>' in html


def test_text_and_html_show_the_same_digits():
    for shown in (coefficients().text(), coefficients().html()):
        assert all(cell in shown for cell in ("-5.3445", "0.5591", "-9.559", "1.29e-10", "***"))


@pytest.mark.parametrize(
    "view",
    [
        Text("<script>\n"),
        Table(["<script>"], [Column("<script>", ["<script>"])], titles=("<script>", "<script>")),
        NamedValues(["<script>"], ["<script>"], PrintSettings(), "<script>"),
        TemplateView("anova", heading=["<script>"], table=coefficients("<script>")),
    ],
)
def test_a_users_text_stays_text_in_html(view):
    assert "<script>" not in view.html()
    assert "&lt;script&gt;" in view.html()


def test_own_templates_come_first_and_only_inside_the_block(tmp_path):
    own_template(tmp_path, "text/coefficients.txt", "{{ table }}\nStars are no prizes.\n")
    with templates_from(tmp_path):
        assert coefficients().text().endswith("***\nStars are no prizes.\n")
        assert "Signif. codes" in coefficients().html()
    assert "Signif. codes" in coefficients().text()


def test_a_view_with_only_a_text_template_is_preformatted_in_html(tmp_path):
    own_template(tmp_path, "text/note.txt", "p {{ relation }} 0.05\n")
    with templates_from(tmp_path):
        html = TemplateView("note", relation="<").html()
    assert html == '<pre class="output">\np &lt; 0.05</pre>\n'


@pytest.mark.parametrize(
    ("template", "message"),
    [("{{ tabel }}", "'tabel' is undefined"), ("\n{% if %}", "line 2"), ("{{ 1 / 0 }}", "zero")],
)
def test_a_faulty_template_is_named(tmp_path, template, message):
    own_template(tmp_path, "text/coefficients.txt", template)
    with templates_from(tmp_path), pytest.raises(RError, match=f"coefficients.txt.*{message}"):
        coefficients().text()


def test_a_missing_folder_of_templates_is_an_error(tmp_path):
    with pytest.raises(RError, match="folder of templates"), templates_from(tmp_path / "absent"):
        pass
