"""One Lean server process, under hard limits on time and memory."""

import json
import secrets
import subprocess
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from prover.toolchain import SERVER, SERVER_MODULES, Toolchain

MEMORY_LIMIT = 8192  # MB, mapped libraries included: Mathlib alone takes about half
POLL = 0.2  # seconds between looks at the memory
GRACE = 1.5  # seconds that a cancelled tactic has to stop, before its process is killed


class WorkerLost(RuntimeError):
    """The process is gone. `blameless` if it died by itself, so that trying again may help."""

    def __init__(self, message: str, blameless: bool = False) -> None:
        super().__init__(message)
        self.blameless = blameless


class Worker:
    def __init__(self, toolchain: Toolchain, memory: int = MEMORY_LIMIT) -> None:
        served, marker = toolchain.including(SERVER, SERVER_MODULES), secrets.token_hex(8)
        self.process = subprocess.Popen(
            [served.lean, "--run", str(SERVER / "Main.lean"), marker],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=toolchain.project,
            env=served.environment,
            start_new_session=True,  # Ctrl-C is for us to handle
        )
        self._memory = memory * 2**20
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, args=(marker.encode(),), daemon=True).start()

    def _listen(self, marker: bytes) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.startswith(marker):
                    self._replies.put(line[len(marker) :])
        self._replies.put(b"")

    def send(self, **request: Any) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # if it has died, `receive` says so
            self.process.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
            self.process.stdin.flush()

    def receive(self, seconds: float, ticket: int | None = None) -> Any:
        """The next reply. After `seconds`, the tactic with `ticket` is asked to stop."""
        end = time.monotonic() + seconds
        while True:
            with suppress(Empty):
                line = self._replies.get(timeout=min(POLL, max(end - time.monotonic(), 0.02)))
                break
            late = time.monotonic() - end
            if late > 0 and ticket is not None:
                self.send(cancel=ticket)
            if late > GRACE or self._too_large():
                self.stop()
                raise WorkerLost(f"Lean passed its {'time' if late > GRACE else 'memory'} limit")
        if not line.endswith(b"\n"):
            self.stop()
            raise WorkerLost("the Lean process died", blameless=True)
        reply = json.loads(line)
        if isinstance(reply, dict) and "fault" in reply:
            self.stop()
            raise WorkerLost(reply["fault"])
        return reply

    def _too_large(self) -> bool:
        try:
            return psutil.Process(self.process.pid).memory_info().rss > self._memory
        except psutil.Error:
            return False

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
