import pypdfium2
import pytest

from spangraph.samples import COMPANIES, sample_series, write_samples
from tests.servers import spangraph


@pytest.fixture(scope="module")
def series():
    return sample_series()


def test_the_same_seed_gives_the_same_bytes_and_another_gives_other_figures(series):
    assert sample_series(issues=2)[1].pdf == series[1].pdf
    assert sample_series(issues=1, seed=1)[0].figure("income", "Net income") != series[0].figure("income", "Net income")


@pytest.mark.parametrize("company", COMPANIES, ids=lambda company: company.slug)
def test_the_statements_agree_with_each_other(company):
    for sample in sample_series(company, issues=9, seed=3):
        figure = sample.figure
        assert figure("balance", "Total assets") == figure("balance", "Total liabilities and shareholders’ equity")
        assert figure("balance", "Cash and cash equivalents") == figure(
            "cash", "Cash and cash equivalents, end of period"
        )
        assert figure("cash", "Net income") == figure("income", "Net income", -2)
        *parts, total = (
            row.values for row in sample.statements["segments"].rows if row.section in ("Reconciliation", "")
        )
        assert tuple(map(sum, zip(*filter(None, parts), strict=True))) == total
        assert total[0] == figure("income", company.income_label)


def test_the_year_to_date_less_the_quarter_is_the_earlier_year_to_date(series):
    second, third = series[1:3]
    for row in "Products", "Cost of sales", "Interest expense", "Net income":
        assert third.figure("income", row, 2) - third.figure("income", row, 0) == second.figure("income", row, 2)


def test_comparatives_repeat_last_year_but_for_the_restatement(series):
    def changed(old, new):
        rows = zip(old.statements["income"].rows, new.statements["income"].rows, strict=True)
        return [before.label for before, after in rows if before.values[:1] != after.values[1:2]]

    assert changed(series[0], series[4]) == []
    assert changed(series[1], series[5]) == ["Research and development", "General and administrative"]


def test_the_last_segment_is_gone_from_2025(series):
    assert [s.figure("segments", "Net sales", section="Consumer") is None for s in series] == [False] * 4 + [True] * 2


def test_every_page_says_that_it_is_a_sample_and_the_figures_are_printed(series):
    for sample in series:
        pages = [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(sample.pdf)]
        assert len(pages) == 6
        assert all("fictional" in page for page in pages)
        assert f"{sample.figure('income', 'Total net sales'):,}" in pages[2]


def test_each_company_gets_a_folder_whose_files_sort_by_date(tmp_path):
    paths = write_samples(tmp_path, issues=5)
    assert paths == sorted(tmp_path.glob("*/*.pdf"))
    assert paths[4] == tmp_path / "instruments" / "instruments-2025-q1.pdf"


def test_the_command_lists_what_it_wrote_and_names_a_folder_it_cannot_use(tmp_path):
    written = spangraph("samples", tmp_path / "new", "--issues", 1)
    assert written.stdout.split() == sorted(map(str, tmp_path.glob("new/*/*.pdf"))) != []
    refused = spangraph("samples", written.stdout.split()[0])
    assert refused.returncode == 1
    assert "Choose another folder" in refused.stderr
