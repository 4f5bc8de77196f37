//===- Page.c - The page, as a string -------------------------------------===//

__asm__(".pushsection .rodata\n"
        ".globl LoopReportPage\n"
        "LoopReportPage: .incbin \"" LOOPREPORT_PAGE "\"\n"
        ".byte 0\n"
        ".popsection");
