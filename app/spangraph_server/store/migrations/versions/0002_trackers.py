"""Saved trackers with their picks and reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "trackers",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        sa.Column("collection", sa.String, sa.ForeignKey("collections.name", onupdate="CASCADE"), index=True),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "picks",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("tracker", sa.String, sa.ForeignKey("trackers.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("qualifier", sa.String, nullable=False),
        sa.Column("document", sa.String, nullable=False, index=True),
        sa.Column("anchor", sa.JSON, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("pick", sa.String, sa.ForeignKey("picks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("document", sa.String, primary_key=True, index=True),
        sa.Column("verdict", sa.String, nullable=False),
        sa.Column("anchor", sa.JSON),
    )
