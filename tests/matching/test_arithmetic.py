import numpy as np
import pytest

from spangraph.layout.document import NONE
from spangraph.matching.arithmetic import Ledger, amounts, certain_rows, find_echoes, significant_digits
from spangraph.matching.arrays import join
from spangraph.matching.periods import Extent, Periods
from tests.matching.pages import table

LABELS = ["Apples", "Pears", "Plums", "Cherries", "Quinces", "Figs"]


def figures(seed, columns):
    return np.random.default_rng(seed).integers(1_001, 99_999, (columns, len(LABELS))).tolist()


def tied_labels(a, b):
    own, theirs = Ledger.of(a), Ledger.of(b)
    echoes = find_echoes(own, theirs)
    rows = certain_rows(own, theirs, echoes)
    return {(a.span(echoes.earlier[i]).context.row, b.span(echoes.later[i]).context.row) for i in rows}


@pytest.mark.parametrize("seed", range(20))
def test_join_finds_what_a_double_loop_finds(seed):
    random = np.random.default_rng(seed)
    left, right = (random.integers(0, 6, random.integers(0, 12)) for _ in range(2))
    expected = [(i, j) for i, x in enumerate(left) for j, y in enumerate(right) if x == y and (right == y).sum() <= 3]
    assert list(zip(*join(left, right, 3), strict=True)) == expected


def test_zeros_at_either_end_are_not_significant():
    values = np.array([0, 5, 500, 0.05, 1200, 1.25, -10_001, 3e12, np.nan])
    assert significant_digits(amounts(values)).tolist() == [0, 1, 1, 1, 2, 3, 5, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_a_comparative_column_ties_rows_whatever_their_names_and_order(seed):
    first, second, third = figures(seed, 3)
    order = np.random.default_rng(seed).permutation(len(LABELS))
    a = table("Sales", ["2023", "2022"], zip(LABELS, second, first, strict=True))
    b = table("Ventas", ["2024", "2023"], [(LABELS[i][::-1].lower(), third[i], second[i]) for i in order])
    assert tied_labels(a, b) == {(label, label[::-1].lower()) for label in LABELS}


def test_a_total_less_its_quarter_ties_rows_with_no_period_named():
    first, old_first, second, old_second = np.array(figures(0, 4))
    a = table("Sales", ["Now", "Before"], zip(LABELS, first, old_first, strict=True))
    later = zip(LABELS, second, old_second, first + second, old_first + old_second, strict=True)
    b = table("Sales", ["Now", "Before", "Sum now", "Sum before"], later)
    assert tied_labels(a, b) == {(label, label) for label in LABELS}
    assert (find_echoes(Ledger.of(a), Ledger.of(b)).less != NONE).all()


def test_one_equal_figure_ties_nothing():
    first, second, third, fourth = figures(0, 4)
    fourth[2] = second[2]
    a = table("Sales", ["2023", "2022"], zip(LABELS, second, first, strict=True))
    b = table("Sales", ["2024", "2023"], zip(LABELS, third, fourth, strict=True))
    assert tied_labels(a, b) == set()


def test_the_last_year_end_keeps_its_role_from_one_form_to_another():
    def balance(back, own_months):
        return Periods.relative(np.array([back]), np.array([0]), own_months)

    assert balance(6, 6).extent[0] == Extent.YEAR_END
    assert balance(6, 6).same_age(balance(9, 9))[0]
    assert balance(6, 6).same_age(balance(12, 12))[0]
    assert not balance(6, 6).same_age(balance(0, 9))[0]
    assert not balance(6, 6).same_age(balance(12, 9))[0]
