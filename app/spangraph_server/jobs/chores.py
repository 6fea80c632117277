"""Work that is repeated in the background for as long as a server or a worker lives."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


class Chore:
    """Runs `work` every so often, and sooner when woken. A failure is logged once, and the next round tries again."""

    def __init__(self, work: Callable[[], object], seconds: float) -> None:
        self._work = work
        self._seconds = seconds
        self._woken = threading.Event()
        self._stopped = False
        self._thread = threading.Thread(target=self._repeat, name=work.__name__, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()
        self._thread.join()

    def _repeat(self) -> None:
        failing = False
        while True:
            self._woken.wait(self._seconds)
            self._woken.clear()
            if self._stopped:
                return
            try:
                self._work()
                failing = False
            except Exception:
                if not failing:
                    log.warning("%s failed, and will be tried again", self._thread.name, exc_info=True)
                failing = True
