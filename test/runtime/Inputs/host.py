"""Loads instrumented libraries into a process that knows nothing of loopreport."""

import ctypes
import queue
import sys
import threading


def count():
    for number in range(1, 51):
        ctypes.CDLL(f"./{number}.so").work(number)


def threads():
    libraries = queue.Queue()

    def spin(seconds):
        libraries.get().spin(ctypes.c_double(seconds))

    threading.Thread(target=spin, args=[0.15]).start()
    library = ctypes.CDLL("./1.so")
    threading.Thread(target=spin, args=[0.3]).start()
    libraries.put(library)
    libraries.put(library)


{"count": count, "threads": threads}[sys.argv[1]]()
