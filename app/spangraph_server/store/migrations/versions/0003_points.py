"""Points that have been worked out for a tracker."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "points",
        sa.Column("tracker", sa.String, sa.ForeignKey("trackers.id", ondelete="CASCADE"), primary_key=True),
        sa.Column(
            "source", sa.Integer, sa.ForeignKey("documents.number", ondelete="CASCADE"), primary_key=True, index=True
        ),
        sa.Column("span", sa.Integer, primary_key=True),
        sa.Column(
            "target", sa.Integer, sa.ForeignKey("documents.number", ondelete="CASCADE"), primary_key=True, index=True
        ),
        sa.Column("basis", sa.String, primary_key=True),
        sa.Column("point", sa.String, nullable=False),
    )
