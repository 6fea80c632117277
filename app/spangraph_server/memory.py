"""Keeping a long-lived process's memory flat, and free of deleted documents."""

import ctypes
import gc
import resource
from functools import lru_cache
from typing import Any

GARBAGE_OBJECTS = 20_000  # between collections; a page or a reply makes thousands of objects and hardly any cycles
TRIM_PAGES = 2048  # newly touched, below which a walk through the heap is not worth its time
M_ARENA_MAX = -8  # from malloc.h

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_CACHE = type(lru_cache(len))

_frozen_caches: list[Any] = []
_touched = 0


def share_one_heap() -> None:
    """Before threads start. glibc gives each a heap of its own, and keeps every one at its largest size."""
    if _IS_GLIBC:
        _LIBC.mallopt(M_ARENA_MAX, 1)


def freeze() -> None:
    """After the imports. A full collection of what they made would stall requests for tens of milliseconds."""
    _frozen_caches.extend(_caches())
    gc.freeze()
    gc.set_threshold(GARBAGE_OBJECTS)


def trim_heap(least_pages: int = TRIM_PAGES) -> None:
    """Hand freed memory back to the system. By itself, glibc does that only at the heap's end."""
    global _touched
    touched = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    if _IS_GLIBC and touched - _touched > least_pages:
        _touched = touched
        _LIBC.malloc_trim(0)


def empty_caches() -> None:
    """Every bounded `lru_cache` of spangraph's. They hold words and labels, and cannot tell from which document."""
    for cache in _frozen_caches + _caches():
        cache.cache_clear()
    gc.collect()


def _caches() -> list[Any]:
    """Those that the collector knows, so that none has to be listed and none can be forgotten."""
    # Not `gc.get_objects`: holding a tuple that another thread is still building makes that thread fail.
    caches: list[Any] = [found for found in gc.get_referrers(_CACHE) if type(found) is _CACHE]
    return [cache for cache in caches if str(cache.__module__).startswith("spangraph") and cache.cache_info().maxsize]
