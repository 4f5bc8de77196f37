"""Configures lit. LLVM's tools and `loopreport` are on each test's PATH."""

import glob
import importlib
import os
import sys

support = os.path.join(os.path.dirname(__file__), "support")
sys.path.append(support)
sys.dont_write_bytecode = True

config.name = "loopreport"
config.test_format = importlib.import_module("strict_shell").StrictShTest()
config.suffixes = [".c", ".cpp", ".f90", ".ll", ".s", ".test"]
config.excludes = ["Inputs", "fuzz", "support", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [config.bin_dir, config.llvm_tools_dir, config.environment["PATH"]]
)
config.environment["PYTHONPATH"] = support
# Reports must not depend on whether this machine has been calibrated.
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "no-cache")
# Nor on the sources that another test had.
config.environment["LOOPREPORT_SOURCE_CACHE_KB"] = "0"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# A broken invariant in the plugin fails the test, and does not just null a count.
config.environment["LOOPREPORT_VERIFY_LEDGER"] = "1"
for variable in ("CPATH", "LIBRARY_PATH"):
    config.environment[variable] = os.path.join(config.test_exec_root, "openmp")

# A real PAPI, which `scripts/install-packages papi` puts in one of these.
papi = os.path.join(config.project_dir, "build", "papi", "lib", "libpapi.so")
papi = (glob.glob(papi) + glob.glob("/usr/lib/*/libpapi.so.7.0") + [papi])[0]

config.substitutions += [
    ("%papi", os.environ.get("LOOPREPORT_PAPI") or papi),
    # The subjects of support/check.py. runtime/lit.local.cfg has another %expect.
    ("%expect", "%checker views"),
    ("%holds", "%checker comparison"),
    ("%check_loops", "%checker counted %s %t"),
    ("%check_static", "%checker static %s %t"),
    ("%judged", "%checker bench %s"),
    ("%table", "%checker sweep %s"),
    ("%tuned", "%checker tune %s"),
    ("%valid", "/usr/bin/python3 %support/check.py valid"),
    ("%checker", "%python %support/check.py"),
    ("%llvm", config.llvm_major),
    ("%arm", "--target=aarch64-linux-gnu"),
    ("%qemu", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    ("%levels", "-O0 -O1 -O2 -O3 -Os"),
    ("%thin", "-flto=thin -fuse-ld=lld"),
    ("%full", "-flto=full -fuse-ld=lld"),
    ("%avx2", "-march=x86-64-v3"),
    ("%python", sys.executable),
    (
        "%mpirun",
        "env LD_PRELOAD=%build/test/loopback.so"
        " mpirun --allow-run-as-root --oversubscribe --mca btl self,vader"
        " --mca oob_tcp_if_include lo",
    ),
    ("%support", support),
    ("%project", config.project_dir),
    ("%build", config.build_dir),
    ("%cmake", config.cmake),
    ("%lib", config.lib_dir),
    ("%plugin", os.path.join(config.lib_dir, "LoopReport.so")),
    ("%flags", "$(loopreport flags)"),
]
