"""The SQL schema. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Double, ForeignKey, Integer, MetaData, String, Table

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(column_0_label)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

documents = Table(
    "documents",
    metadata,
    Column("number", Integer, primary_key=True),  # never reused; it keys the index
    Column("id", String, nullable=False, unique=True),  # from the uploaded bytes
    Column("name", String, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("pages", Integer, nullable=False),
    Column("folder", String, nullable=False),  # of its blobs
    Column("created", Double, nullable=False),
    # Its job.
    Column("status", String, nullable=False, index=True),
    Column("stage", String, nullable=False),
    Column("fingerprint", String, nullable=False),  # of the code and model that did, or must do, the job
    Column("attempt", Integer, nullable=False),  # rises with every claim; only the latest claim may commit
    Column("held", Boolean, nullable=False),  # by a worker, under a lease
    Column("failures", Integer, nullable=False),
    Column("due", Double, nullable=False),  # when the lease ends, or when a job that nobody holds may start
    Column("pages_read", Integer, nullable=False),
    Column("error_code", String),
    Column("error_detail", String),
    # What the job found.
    Column("spans_key", String),
    Column("vectors_key", String),
    Column("edition", String),  # a digest of its spans' places, which span ids carry
    Column("span_count", Integer),
    Column("unread_pages", JSON),
    Column("period_end", Date),
    Column("period_months", Integer),
    Column("period_year", Integer),
    sqlite_autoincrement=True,
)

collections = Table(
    "collections",
    metadata,
    Column("name", String, primary_key=True),
    Column("created", Double, nullable=False),
)

memberships = Table(
    "memberships",
    metadata,
    Column("collection", ForeignKey("collections.name", ondelete="CASCADE", onupdate="CASCADE"), primary_key=True),
    Column("document", ForeignKey("documents.number", ondelete="CASCADE"), primary_key=True, index=True),
)

# One row. Updating `head` locks it, so changes are numbered in the order in which they commit.
state = Table(
    "state",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("head", BigInteger, nullable=False),
    Column("fingerprint", String, nullable=False),
)

# Documents that became searchable or stopped being so. No document stands for all of them.
changes = Table(
    "changes",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("document", Integer),
)

# Blob folders to remove once they are due. Nothing else is ever removed, so a wrong database cannot empty a bucket.
trash = Table(
    "trash",
    metadata,
    Column("folder", String, primary_key=True),
    Column("due", Double, nullable=False),
)
