"""How the review is organised: populations, saved searches, and who holds which documents."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Table, Text

from review_assist_storage.tables.base import link, metadata, required, serial

# A party's documents, less its culls.
populations = Table(
    "populations", metadata, serial(), required("name", Text, unique=True), required("party", Text)
)

culls = Table(
    "culls",
    metadata,
    serial(),
    link("population_id", "populations"),
    required("criteria", JSON),
    required("reason", Text),
    required("made_by", Text),
    required("made_at", DateTime),
)

culled_documents = Table(
    "culled_documents",
    metadata,
    link("cull_id", "culls", primary_key=True),
    link("document_id", "documents", primary_key=True),
)

saved_searches = Table(
    "saved_searches", metadata, serial(), required("name", Text, unique=True), required("criteria", JSON)
)

# A batch has no expiry; a lease lapses.
assignments = Table(
    "assignments",
    metadata,
    link("issue_id", "issues", primary_key=True),
    link("document_id", "documents", primary_key=True),
    Column("is_blind", Boolean, primary_key=True),  # held for a sample, which queues and batches ignore
    required("reviewer", Text),
    Column("batch", Text),
    Column("expires_at", DateTime),
)
