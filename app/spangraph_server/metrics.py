"""What Prometheus can ask of a server or a worker."""

from prometheus_client import Counter, Gauge, Histogram

REQUEST_SECONDS = Histogram(
    "spangraph_request_seconds",
    "Time to answer a request",
    ["method", "route", "status"],
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 60),
)
JOB_SECONDS = Histogram(
    "spangraph_job_seconds",
    "Time that a stage of a job took",
    ["stage", "outcome"],
    buckets=(0.1, 0.3, 1, 3, 10, 30, 100, 300),
)
PAGES = Counter("spangraph_pages", "Pages that finished a stage", ["stage"])
DOCUMENTS = Gauge("spangraph_documents", "Stored documents", ["status"])
INDEXED_SPANS = Gauge("spangraph_indexed_spans", "Spans in this replica's index")
