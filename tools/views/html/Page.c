//===- Page.c - The pages, as strings -------------------------------------===//

#define EMBED(Symbol, File)                                                    \
  __asm__(".pushsection .rodata\n.globl " Symbol "\n" Symbol                   \
          ": .incbin \"" LOOPREPORT_PAGES "/" File "\"\n.byte 0\n.popsection")

EMBED("LoopReportPage", "report.html");
EMBED("LoopReportSweepPage", "sweep.html");
EMBED("LoopReportBenchPage", "bench.html");
EMBED("LoopReportTunePage", "tune.html");
