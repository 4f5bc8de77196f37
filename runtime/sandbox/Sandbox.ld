/* The sandbox lies at sandbox::OwnBegin, where programs map nothing. */
ENTRY(_start)
SECTIONS {
  . = 0x210000000000 + SIZEOF_HEADERS;
  .note.gnu.build-id : { *(.note.gnu.build-id) }
  .text : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  . = ALIGN(4096);
  .data : { *(.data .data.* .got .got.*) }
  .bss : { *(.bss .bss.*) }
}
