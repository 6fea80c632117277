"""Reading typed reports, with each figure's meaning as plain values."""

from datetime import date

from spangraph.layout.document import NONE
from tests.layout.typed import Typed

ANNUAL = "Annual report for the fiscal year ended December 31, 2023\n\nExample Company"
INTERIM = "Quarterly report for the six months ended June 30, 2023\n\nExample Company"


class Report(Typed):
    def measure(self, text):
        span = self.document.span(self[text])
        return span.scale, span.unit

    def period(self, text):
        period = self.document.span(self[text]).period
        return period and (period.end and period.end.isoformat(), period.months)

    def year(self, text):
        return int(self.document.year[self[text]])

    def own(self):
        end = self.document.period_end
        return (
            None if end == NONE else date.fromordinal(end).isoformat(),
            self.document.period_months,
            self.document.period_year,
        )
