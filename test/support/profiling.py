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


def profile(source, flags, program):
    """Returns what the program printed, and the loops of its report."""
    directory = f"{program}.profile"
    shutil.rmtree(directory, ignore_errors=True)
    compiler = compiler_for(source)
    options = shlex.split(run("loopreport", "flags").stdout + flags)
    run(compiler, "-fverify-intermediate-code", *options, source, "-lm", "-o", program)
    output = run(program, env={"LOOPREPORT_OUTPUT": directory}).stdout
    report = json.loads(run("loopreport", directory, "--format", "json").stdout)
    return output, report["loops"]
