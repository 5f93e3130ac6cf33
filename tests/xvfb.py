"""The virtual screen on which the tests in Python open windows."""

import subprocess
from contextlib import contextmanager

SCREEN = (1280, 800)


@contextmanager
def virtual_display(*flags):
    """Gives the value for DISPLAY."""
    # Without -noreset it restarts when xdotool leaves, and drops a program that is just connecting.
    command = f"Xvfb -noreset -displayfd 1 -nolisten tcp -screen 0 {SCREEN[0]}x{SCREEN[1]}x24".split()
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
