"""`--scheduler`: send a command's independent runs to a dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from swarm_nx.errors import InputError

CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs dask. In the clone, run: pip install ".[dask]"'
        ) from None
    from joblib import parallel_config

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No dask scheduler answers at {address} ({error!s:.100}). "
            "Start one with `dask scheduler`."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler has no workers. Run `dask worker {address}`."
            ) from None
        with parallel_config(backend="dask"):
            yield
