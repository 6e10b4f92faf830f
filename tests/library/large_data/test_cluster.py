"""Fits on a real cluster of two worker processes, on this machine's loopback interface."""

import threading
import time

import pytest

distributed = pytest.importorskip("distributed")

# Each batch takes a while, so that there is a middle at which to stop a worker.
FIT = """
    slowly <- function(v) { Sys.sleep(pause); v }
    fit <- lm(y ~ slowly(x) + poly(z, 2) * shop, ds, weights = w)
    cat(sprintf("%.17g", c(coef(fit), sigma(fit))))
"""


@pytest.fixture
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as started:
        yield started


def test_gives_the_same_answer_when_a_worker_is_stopped_midway(run, cluster):
    on_threads = run(f"pause <- 0\n{FIT}")
    workers, finished, stopped = cluster.scheduler.workers, threading.Event(), []

    def stop_a_busy_worker():
        while not finished.is_set():
            # One that holds results and is at work on more loses both.
            busy = [one for one in list(workers.values()) if one.has_what and one.processing]
            if busy and len(cluster.scheduler.tasks) > 6:
                cluster.sync(cluster.workers[busy[0].name].close, timeout=0.5)
                stopped.append(busy[0].address)
                return
            time.sleep(0.005)

    stopper = threading.Thread(target=stop_a_busy_worker)
    stopper.start()
    try:
        address = cluster.scheduler_address
        on_cluster = run(f"options(rlite.scheduler = '{address}'); pause <- 0.03\n{FIT}")
    finally:
        finished.set()
        stopper.join()
    assert stopped and stopped[0] not in workers and len(workers) == 1
    assert on_cluster == on_threads


def test_uses_the_client_that_the_user_has(run, cluster):
    with distributed.Client(cluster):
        assert run("nobs(lm(y ~ gappy, ds)) == sum(!is.na(d$gappy))") == "[1] TRUE\n"
        assert cluster.scheduler.n_tasks >= 6
