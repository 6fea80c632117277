"""Documents with their jobs, collections, the log of changes and the trash."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("folder", sa.String, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("stage", sa.String, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("held", sa.Boolean, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("pages_read", sa.Integer, nullable=False),
        sa.Column("error_code", sa.String),
        sa.Column("error_detail", sa.String),
        sa.Column("spans_key", sa.String),
        sa.Column("vectors_key", sa.String),
        sa.Column("edition", sa.String),
        sa.Column("span_count", sa.Integer),
        sa.Column("unread_pages", sa.JSON),
        sa.Column("period_end", sa.Date),
        sa.Column("period_months", sa.Integer),
        sa.Column("period_year", sa.Integer),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "collections",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("created", sa.Double, nullable=False),
    )
    collection = sa.ForeignKey("collections.name", ondelete="CASCADE", onupdate="CASCADE")
    document = sa.ForeignKey("documents.number", ondelete="CASCADE")
    op.create_table(
        "memberships",
        sa.Column("collection", sa.String, collection, primary_key=True),
        sa.Column("document", sa.Integer, document, primary_key=True, index=True),
    )
    state = op.create_table(
        "state",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("head", sa.BigInteger, nullable=False),
        sa.Column("fingerprint", sa.String, nullable=False),
    )
    op.bulk_insert(state, [{"id": 1, "head": 0, "fingerprint": ""}])
    op.create_table(
        "changes",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("document", sa.Integer),
    )
    op.create_table(
        "trash",
        sa.Column("folder", sa.String, primary_key=True),
        sa.Column("due", sa.Double, nullable=False),
    )
