"""A process that runs one stage of jobs for the servers that share its database, blobs and broker."""

import logging
import signal
import sys
from contextlib import ExitStack, closing
from itertools import count

from spangraph.errors import InputError
from spangraph_server import memory
from spangraph_server.jobs.brokers import jobs_at_once
from spangraph_server.jobs.chores import Chore
from spangraph_server.jobs.pipeline import Pipeline
from spangraph_server.settings import Settings
from spangraph_server.store.records import Stage
from spangraph_server.store.storage import FolderInUse, Storage

log = logging.getLogger(__name__)


def work(settings: Settings, stage: Stage) -> None:
    if not settings.broker_url:
        raise InputError("A worker needs SPANGRAPH_BROKER_URL. Without one, `spangraph serve` runs its own jobs.")
    memory.share_one_heap()
    with ExitStack() as stack:
        storage = stack.enter_context(closing(_own_storage(settings)))
        pipeline = Pipeline(settings, storage, after_job=lambda record: storage.blobs.forget(record.folder))
        stack.callback(pipeline.close)

        def stop(*_: object) -> None:
            pipeline.runner.stop()  # another worker can start these jobs at once, and none is worth waiting for
            sys.exit(0)

        def check_version() -> None:
            if not pipeline.ledger.is_current():
                log.warning("no server has this worker's model and version, so it gets no jobs")

        for how in (signal.SIGINT, signal.SIGTERM):
            signal.signal(how, stop)
        (pipeline.readers.bulk if stage == "extract" else pipeline.embedder.bulk).warm_up()
        stack.callback(Chore(check_version, 30).stop)
        log.info("ready", extra={"stage": stage, "model": pipeline.fingerprint})
        from spangraph_server.jobs.celery_broker import CeleryBroker  # `Pipeline` has checked that Celery is there

        assert isinstance(pipeline.broker, CeleryBroker)
        pipeline.broker.consume(stage, pipeline.runner.run, jobs_at_once(stage, settings.cores))


def _own_storage(settings: Settings) -> Storage:
    """In the first free folder under the data folder, so that workers on one machine need no settings of their own."""
    numbers = count(1)
    while True:
        try:
            return Storage(settings, settings.data_dir / f"worker-{next(numbers)}")
        except FolderInUse:
            continue
