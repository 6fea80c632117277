"""The SQL schema of saved trackers. Picks and reviews name documents with no foreign key, so as to outlive them."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, String, Table

from spangraph_server.store.tables import metadata

trackers = Table(
    "trackers",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("collection", ForeignKey("collections.name", onupdate="CASCADE"), index=True),  # null: every document
    Column("created", Double, nullable=False),
)

picks = Table(
    "picks",
    metadata,
    Column("id", String, primary_key=True),
    Column("tracker", ForeignKey("trackers.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("position", Integer, nullable=False),
    Column("label", String, nullable=False),
    Column("qualifier", String, nullable=False),
    Column("document", String, nullable=False, index=True),
    Column("anchor", JSON, nullable=False),
)

reviews = Table(
    "reviews",
    metadata,
    Column("pick", ForeignKey("picks.id", ondelete="CASCADE"), primary_key=True),
    Column("document", String, primary_key=True, index=True),
    Column("verdict", String, nullable=False),
    Column("anchor", JSON(none_as_null=True)),  # of the right figure or, in a rejection, of the wrong guess if any
)

# What matching said of one span in one other document. It quotes both, so it goes with either.
points = Table(
    "points",
    metadata,
    Column("tracker", ForeignKey("trackers.id", ondelete="CASCADE"), primary_key=True),
    Column("source", ForeignKey("documents.number", ondelete="CASCADE"), primary_key=True, index=True),
    Column("span", Integer, primary_key=True),  # its index in the source
    Column("target", ForeignKey("documents.number", ondelete="CASCADE"), primary_key=True, index=True),
    Column("basis", String, primary_key=True),  # the version of the matcher, and which reading of each document
    Column("point", String, nullable=False),
)
