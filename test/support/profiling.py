"""Builds a program with the plugin, runs it and reads its report."""

import json
import os
import shlex
import shutil
import subprocess

QEMU = ["/usr/bin/qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def run(*command, **options):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, **options
    )


def compiler_for(source):
    by_suffix = {".cpp": "clang++", ".f90": "flang-22"}
    return by_suffix.get(os.path.splitext(source)[1], "clang")


def profile(source, flags, program, parts=()):
    """Builds the program, and measures it.

    With `parts`, the source is compiled once with each as the macro PART.
    Flags that end in `@CPU` are for AArch64, and it runs on that CPU of QEMU's.
    """
    compiler = compiler_for(source)
    flags, _, cpu = flags.partition(" @")
    target = ["--target=aarch64-linux-gnu"] if cpu else []
    options = shlex.split(run("loopreport", "flags", *target).stdout + flags) + target
    if compiler.startswith("clang"):
        options.append("-fverify-intermediate-code")
    objects = [f"{program}.{part}.o" for part in parts]
    for part, name in zip(parts, objects):
        run(compiler, *options, f"-DPART={part}", "-c", source, "-o", name)
    run(compiler, *options, *objects or [source], "-lm", "-o", program)
    return measure(program, QEMU + ["-cpu", cpu] if cpu else [])


def measure(program, emulator=()):
    """Returns what the program printed, and the loops of its report."""
    directory = f"{program}.profile"
    shutil.rmtree(directory, ignore_errors=True)
    output = run(*emulator, program, env={"LOOPREPORT_OUTPUT": directory}).stdout
    report = json.loads(run("loopreport", directory, "--format", "json").stdout)
    return output, report["loops"]
