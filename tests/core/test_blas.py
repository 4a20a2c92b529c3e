from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from swarm_nx.blas import one_blas_thread


def blas_threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_the_limit_holds_on_any_thread_and_is_lifted():
    def limited():
        with one_blas_thread():
            return blas_threads()

    here, before = limited(), blas_threads()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(limited).result() == here == limited() == [1] * len(before)
    assert blas_threads() == before
