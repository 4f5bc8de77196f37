"""usage: interrupt.py SIGNAL|ctrl-c COMMAND...

Runs COMMAND on a terminal of its own. Once it has printed "ready", sends it the
signal or types Ctrl-C. Prints its exit status, negative if it was killed.
"""

import os
import pty
import signal
import sys


def main(how, *command):
    child, terminal = pty.fork()
    if child == 0:
        for inherited in (signal.SIGINT, signal.SIGHUP):
            signal.signal(inherited, signal.SIG_DFL)
        os.execvp(command[0], command)
    printed = b""
    while b"ready" not in printed:
        printed += os.read(terminal, 100)
    if how == "ctrl-c":
        os.write(terminal, b"\x03")
    else:
        os.kill(child, signal.Signals[how])
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
