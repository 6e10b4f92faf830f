"""The looks of stargazer's table of fits: its own, and those of some journals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

MEASURES = {
    "n": "Observations",
    "rsq": "R$^{2}$",
    "adj.rsq": "Adjusted R$^{2}$",
    "ll": "Log Likelihood",
    "theta": "$\\theta$",
    "aic": "Akaike Inf. Crit.",
    "ser": "Residual Std. Error",
    "f": "F Statistic",
}
# stargazer also knows these, but gives none of them for these fits.
OTHER_MEASURES = (
    *("bic", "chi2", "logrank", "lr", "max.rsq", "null.dev", "res.dev"),
    *("scale", "sigma2", "ubre", "wald"),
)


class Style(NamedTuple):
    """In each of the three formats for headings, `%s` stands for the text."""

    layout: str = "=!ldmc#b-t-o-as=!n"
    caption: str = "\\textit{Dependent variable:}"
    heading_format: str = "%s"
    kind_format: str = "\\textit{%s}"
    number_format: str = "(%s)"
    report: str = "vc*s"
    is_spaced: bool = True
    measures: Mapping[str, str] = MEASURES
    cutoffs: Sequence[float] = (0.1, 0.05, 0.01)
    notes_label: str = "\\textit{Note:} "
    notes_align: str = "r"
    # The legend of one level of stars, their order, and whether each has a line of its own.
    legend: str = "p$<$%(share)s"
    most_stars_first: bool = False
    legend_in_lines: bool = False


_ECONOMICS = Style(
    layout="=!dmc#b-toas-!n",
    notes_label="\\textit{Notes:}",
    notes_align="l",
    legend="Significant at the %(percent)s percent level.",
    most_stars_first=True,
    legend_in_lines=True,
)
_AIC_LAST = {code: label for code, label in MEASURES.items() if code != "aic"} | {"aic": "AIC"}
_POLITICS = Style(
    layout="-!dmc#b-toas-!n",
    kind_format="%s",
    is_spaced=False,
    measures=_AIC_LAST | {"n": "N"},
    notes_label="",
    notes_align="l",
    legend="p $<$ %(decimals)s",
)
_SOCIOLOGY = _POLITICS._replace(
    measures=_AIC_LAST | {"n": "\\textit{N}"}, cutoffs=(0.05, 0.01, 0.001)
)
STYLES = {
    "default": Style(),
    "aer": _ECONOMICS,
    "ajps": _POLITICS._replace(
        heading_format="\\textbf{%s}",
        number_format="Model %s",
        measures=_AIC_LAST | {"n": "N", "rsq": "R-squared", "adj.rsq": "Adj. R-squared"},
        most_stars_first=True,
    ),
    "apsr": _POLITICS,
    "asr": _SOCIOLOGY._replace(report="vc*"),
    "demography": _SOCIOLOGY._replace(number_format="Model %s"),
    "qje": _ECONOMICS._replace(
        layout="=!dmc#b-toas=!n", notes_align="r", measures=MEASURES | {"n": "\\textit{N}"}
    ),
}
