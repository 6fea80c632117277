"""Celery on Redis as the broker. A message is a stage and a document's number, in JSON."""

import logging
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import redis
from celery import Celery, bootsteps

from spangraph.errors import InputError
from spangraph_server.store.records import Stage

log = logging.getLogger(__name__)

TASK = "spangraph.run"
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 2}
TICK_SECONDS = 0.05


def queue_name(stage: Stage) -> str:
    return f"spangraph.{stage}"


class CeleryBroker:
    def __init__(self, url: str) -> None:
        if not url.startswith(("redis://", "rediss://")):
            raise InputError("SPANGRAPH_BROKER_URL must read redis://HOST:PORT/NUMBER, or rediss:// for TLS.")
        self._redis = redis.Redis.from_url(url, **TIMEOUTS)
        self._celery = Celery("spangraph", broker=url, set_as_current=False)
        self._celery.conf.update(
            accept_content=["json"],
            task_ignore_result=True,
            task_publish_retry=False,
            # A worker takes no more than it can start. Leases in SQL, not Celery, bring back a lost worker's jobs.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_prefetch_count_reduction=False,
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_channel_error_retry=True,
            broker_transport_options={**TIMEOUTS, "max_retries": 0},
            broker_use_ssl={"ssl_cert_reqs": "required"} if url.startswith("rediss://") else False,
        )

    def send(self, stage: Stage, number: int) -> None:
        try:
            self._celery.send_task(TASK, (stage, number), queue=queue_name(stage))
        except Exception:
            log.warning("the broker cannot be reached; the job will be sent when it is back")

    def is_empty(self, stage: Stage) -> bool:
        return not self._redis.exists(queue_name(stage))

    def consume(self, stage: Stage, run: Callable[[Stage, int], None], jobs: int) -> NoReturn:
        """Run a stage's jobs until `SystemExit` is raised in this thread, as by a signal's handler.

        They run in threads, which only wait: the work is done by the same child processes as in a server. So a
        worker splits one PDF over its cores, batches documents for its GPU, and survives a crash of either.
        """

        def task(stage: Stage, number: int) -> None:
            run(stage, number)

        self._celery.task(task, name=TASK, shared=False)
        self._celery.set_default()  # where its threads look for the task
        self._celery.steps["consumer"].add(_Tick)
        worker = self._celery.WorkController(
            queues=[queue_name(stage)],
            pool_cls="threads",
            concurrency=jobs,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=True,
        )
        worker.start()
        sys.exit(worker.exitcode)

    def close(self) -> None:
        self._celery.close()
        self._redis.close()


class _Tick(bootsteps.StartStopStep):  # type: ignore[misc]
    """Celery's event loop does not wake when a thread ends its task, so a full worker would idle for up to a second."""

    def start(self, consumer: Any) -> None:
        self._timer = consumer.timer.call_repeatedly(TICK_SECONDS, lambda: None)

    def stop(self, consumer: Any) -> None:
        self._timer.cancel()
