/* What the user asked for. Its texts belong to the task. */
#ifndef WS_JOB_H
#define WS_JOB_H

#include <stdint.h>

#include "engine/options.h"

typedef enum { WS_JOB_SEARCH, WS_JOB_FETCH, WS_JOB_QUOTA, WS_JOB_KIND_COUNT } ws_job_kind;

typedef struct {
  ws_job_kind kind;
  ws_str subject; /* the query, or the page's URL */
  ws_str words;   /* the query without its site: terms */
  ws_url url;     /* of a fetch */
  WS_CORE_OPTIONS(WS_OPTION_MEMBER)
  WS_PROVIDER_OPTIONS(WS_OPTION_MEMBER)
  ws_domains *domains;       /* owns the two domain lists; NULL when there are none */
  int64_t now;               /* Unix time at the start */
  int64_t earliest, latest;  /* the first and last second of date_range */
  bool waits_for_turn;       /* time in a queue does not count toward `timeout` */
  ws_category category_kind; /* `category` is empty for the web */
  bool has_site_terms;
  bool merges_pages; /* a merge past page 1, for which each provider gives its earlier pages too */
  bool skips_cache;
  bool gives_json;      /* the host takes `results` as JSON text */
  bool has_offset;      /* even 0, which overrides the URL's fragment */
  bool hides_content;   /* include_full_content was turned on only for excerpt_chars */
  size_t content_chars; /* for the model tool: a longer page gets `best_content`; or 0 */
} ws_job;

/* The most characters that the passages of a fetch with a query may have. */
static inline size_t ws_job_passage_chars(const ws_job *job) {
  enum { DEFAULT_CHARS = 4000 };
  return job->max_chars ? job->max_chars : DEFAULT_CHARS;
}

bool ws_job_has(const ws_job *job, const ws_option *option);

/* Sets `earliest` and `latest` from `date_range` and `now`. False when that is neither a period nor
 * two real days in order. */
bool ws_job_find_dates(ws_job *job);

#endif
