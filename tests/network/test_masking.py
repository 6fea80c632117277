import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spangraph.network.paper import mask
from spangraph.network.stream import Today, tokenise


def tokens(model, text, year=2024, month=6, quarter=2, prose=False):
    today = Today(year, month, quarter)
    return tokenise(model.features.vocabulary, [text], np.zeros(1, int), np.array([prose]), today).tokens.tolist()


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Six Months Ended June 30, 2024", "Nine Months Ended September 28, 2025"),
        ("Q2 2023", "Q3 2024"),
        ("Receivables, net of $1,204", "Receivables, net of $987.5"),
        ("Due in 2025", "Due in 2026"),
        ("5.875% notes due 2036", "5.875% notes due 2036"),
        ("NET SALES⁽¹⁾", "Net sales:"),
    ],
)
def test_the_same_role_reads_the_same_in_a_later_report(model, earlier, later):
    assert tokens(model, earlier) == tokens(model, later, 2025, 9, 3)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Three Months Ended June 30, 2024", "Six Months Ended June 30, 2024"),
        ("2024", "2023"),
        ("5.875% notes due 2046", "5.875% notes due 2056"),
        ("5.875% notes", "4.25% notes"),
        ("Level 1", "Level 2"),
        ("売上高", "営業利益"),
        ("รายได้", "กำไร"),
    ],
)
def test_names_and_roles_stay_distinct(model, one, other):
    assert tokens(model, one) != tokens(model, other)


def test_a_rate_in_prose_is_an_amount(model):
    assert tokens(model, "Sales rose 5.2% overall", prose=True) == tokens(model, "Sales rose 11% overall", prose=True)


@pytest.mark.parametrize(
    ("printed", "masked"),
    [
        ("$ (1,247)", "currency thousands"),
        ("12.5 %", "percentage tens"),
        ("2023", "year"),
        ("Three Months Ended April 1, 2023", "Three Months Ended day month year"),
        ("up 950 to $13.6 billion in Q2 2024", "up quantity hundreds to currency millions in quarter year"),
    ],
)
def test_the_papers_masks(printed, masked):
    assert mask(printed) == masked


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text(st.characters() | st.sampled_from("0123456789 $%.,()Q"), max_size=60), min_size=1, max_size=4))
def test_any_text_has_a_vector_that_does_not_depend_on_its_batch(model, texts):
    vectors = model.embed_texts(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=2e-3)
    assert np.allclose(vectors[-1], model.embed_texts(texts[-1:])[0], atol=2e-3)
    assert isinstance(mask(texts[0]), str)
