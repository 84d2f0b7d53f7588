"""A lane as a Celery worker. A message only wakes it: the database says which task is next."""

from collections.abc import Callable

from celery.signals import setup_logging

from shotcaller_web.jobs.dispatch import CELERY_TASK, celery_app


def consume(url: str, name: str, queues: list[str], drain: Callable[[], object]) -> None:
    app = celery_app(url)
    app.conf.update(
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={"socket_keepalive": True, "socket_connect_timeout": 5},
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
    )
    setup_logging.connect(lambda **_: None, weak=False)  # Django has set it up.

    @app.task(name=CELERY_TASK)
    def work(job_id: str) -> None:
        drain()

    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    app.Worker(
        hostname=name, queues=queues, pool="solo", concurrency=1, quiet=True, **alone
    ).start()
