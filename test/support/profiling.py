"""Builds a program with the plugin, runs it and reads its report."""

import json
import shlex
import shutil
import subprocess


def run(*command, **options):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, **options
    )


def compiler_for(source):
    return "clang++" if str(source).endswith(".cpp") else "clang"


def profile(source, flags, program, parts=()):
    """Builds the program, and measures it.

    With `parts`, the source is compiled once with each as the macro PART.
    """
    compiler = compiler_for(source)
    options = shlex.split(run("loopreport", "flags").stdout + flags)
    options.append("-fverify-intermediate-code")
    objects = [f"{program}.{part}.o" for part in parts]
    for part, name in zip(parts, objects):
        run(compiler, *options, f"-DPART={part}", "-c", source, "-o", name)
    run(compiler, *options, *objects or [source], "-lm", "-o", program)
    return measure(program)


def measure(program):
    """Returns what the program printed, and the loops of its report."""
    directory = f"{program}.profile"
    shutil.rmtree(directory, ignore_errors=True)
    output = run(program, env={"LOOPREPORT_OUTPUT": directory}).stdout
    report = json.loads(run("loopreport", directory, "--format", "json").stdout)
    return output, report["loops"]
