import numpy as np
import pytest

from spangraph.matching.arithmetic import Ledger
from spangraph.network.standing import log_shares, sum_roles
from tests.matching.pages import showing, table

NEITHER, TOTAL, PART, SUBTOTAL = range(4)


def roles(document, down):
    ledger = Ledger.of(document)
    return dict(zip(ledger.cells.tolist(), sum_roles(ledger, down=down).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_totals_of_totals_are_known_by_their_figures_alone(seed):
    random = np.random.default_rng(seed)
    figures, wanted = [random.integers(1000, 9999, 2)], [NEITHER]
    subtotals = []
    for count in random.integers(2, 5, 3):
        parts = random.integers(-9999, 99999, (count, 2))
        subtotals.append(parts.sum(axis=0))
        figures, wanted = [*figures, *parts, subtotals[-1]], [*wanted, *[PART] * count, SUBTOTAL]
    figures, wanted = [*figures, sum(subtotals)], [*wanted, TOTAL]
    rows = [(f"Item {letter}", *row.tolist()) for letter, row in zip("abcdefghijklmnopqrs", figures, strict=False)]
    found = roles(table("Sums", ["2024", "2023"], rows), down=True)
    assert list(found.values()) == np.repeat(wanted, 2).tolist()


def test_a_column_of_totals_survives_one_rounded_sum():
    rows = [("Sales", 110, 220, 330), ("Costs", 41, 52, 93), ("Other", 14, 14, 29)]
    found = roles(table("Segments", ["East", "West", "Group"], rows), down=False)
    assert list(found.values()) == [PART, PART, TOTAL] * 3


def test_a_share_does_not_depend_on_the_size_of_the_company():
    def shares(size):
        rows = [("Sales", 800 * size, 800 * size), ("Tax", 8 * size, 9 * size), ("Other", "—", "—")]
        document = table("Income", ["2024", "2023"], rows)
        found = log_shares(document, document.is_number)
        assert found[showing(document, f"{8 * size:,}")] == pytest.approx(-2)
        return found

    np.testing.assert_allclose(shares(1), shares(7000), atol=1e-9)
