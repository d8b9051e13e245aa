/* A PDF's text as Markdown, with a mark and an anchor ("page=3") at the start of each page. */
#ifndef WS_READER_PDF_PAGE_H
#define WS_READER_PDF_PAGE_H

#include "base/error.h"
#include "reader/page.h"

/* Fills a zeroed page from the output of `pdftotext -raw -bbox`. Fails when that has no text. */
bool ws_pdf_page_convert(ws_page *page, ws_str listing, ws_error *error);

#endif
