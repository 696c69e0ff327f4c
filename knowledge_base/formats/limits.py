"""How much Loket reads. Each limit is far above real use; docs/importing.md states them."""

MEGABYTE = 1_000_000

FILE_BYTES = 50 * MEGABYTE
UNPACKED_BYTES = 250 * MEGABYTE  # of a zip, xlsx, ods or docx file, or of a folder
FILES = 10_000  # in a zip or a folder
ROWS = 200_000  # in one file; also its phrasings, or its articles
CELLS = 20_000_000  # in one file, the empty ones between others included
PHRASING_CHARACTERS = 2_000  # typed on the admin site; one from a ticket or a file may be as long as an answer
ANSWER_CHARACTERS = 30_000  # just under what an Excel cell holds
PDF_PAGES = 3_000
OCR_PAGES = 120  # in one PDF; each takes seconds

# For the process that parses a workbook, a PDF, a Word file or YAML.
READER_BYTES = 1_500 * MEGABYTE
OCR_BYTES = 4_000 * MEGABYTE  # of address space; it fills about 900 MB
READER_SECONDS = 120
