"""What each figure means: its value, scale, unit and period. `interpretation.interpret` is the place to start."""

from spangraph.layout.figures.glance import names_date, names_period, names_scale
from spangraph.layout.figures.inline import find_figures
from spangraph.layout.figures.interpretation import interpret
from spangraph.layout.figures.numbers import is_figure, is_year

__all__ = ["find_figures", "interpret", "is_figure", "is_year", "names_date", "names_period", "names_scale"]
