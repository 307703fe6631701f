"""Put a model's weights in huge pages, where Linux gives those only on request.

Each step streams every weight through the processor, and in small pages much of that time goes on
translating addresses, most of all in a virtual machine.
"""

import ctypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_HUGE_PAGE = 2**21
_MADV_COLLAPSE = 25  # Since Linux 6.1. An older kernel refuses it, and nothing changes.
_REGION = re.compile(
    r"^(\w+)-(\w+) rw-p \w+ 00:00 0 +(?:\[heap\])?\n(?:.*\n)*?Rss: +(\d+) kB", re.MULTILINE
)


@contextmanager
def in_huge_pages() -> Iterator[None]:
    """Applies to the memory that the block allocates and fills."""
    before = _full_regions()
    yield
    for start, end in _full_regions() - before:
        # The kernel stops at the first page that it cannot collapse, so each is asked for alone.
        for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
            _madvise(page)


def _madvise(page: int) -> None:
    ctypes.CDLL(None).madvise(ctypes.c_void_p(page), ctypes.c_size_t(_HUGE_PAGE), _MADV_COLLAPSE)


def _full_regions() -> set[tuple[int, int]]:
    """Anonymous memory that is mostly in use, so that larger pages would waste little."""
    try:
        listing = Path("/proc/self/smaps").read_text(errors="replace")
    except OSError:
        return set()
    regions = [(int(a, 16), int(b, 16), int(used)) for a, b, used in _REGION.findall(listing)]
    return {(start, end) for start, end, used in regions if 2 * 1024 * used > end - start}
