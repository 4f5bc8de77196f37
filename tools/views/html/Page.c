//===- Page.c - The pages, as strings -------------------------------------===//

__asm__(".pushsection .rodata\n"
        ".globl LoopReportPage, LoopReportSweepPage\n"
        "LoopReportPage: .incbin \"" LOOPREPORT_PAGES "/report.html\"\n"
        ".byte 0\n"
        "LoopReportSweepPage: .incbin \"" LOOPREPORT_PAGES "/sweep.html\"\n"
        ".byte 0\n"
        ".popsection");
