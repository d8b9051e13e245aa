/* The typed result, and the one path by which a provider's hit becomes one. */
#ifndef WS_ANSWER_H
#define WS_ANSWER_H

#include <math.h>

#include "result/fields.h"
#include "text/date.h"
#include "text/domains.h"

typedef enum { WS_WEB, WS_NEWS, WS_SECTION_COUNT } ws_section_kind;

enum { WS_MAX_LINES = 100, WS_MAX_ANSWER_BYTES = 64 * 1024 * 1024 };

/* A field as a provider gave it. Nothing in it is trusted. */
typedef struct {
  ws_str text;
  double number; /* NAN for none; a date may come as Unix time */
  bool is_html;
  size_t count; /* of lines or members */
  union {
    ws_str lines[WS_MAX_LINES];
    ws_member members[WS_MAX_MEMBERS]; /* valid, and in order */
  };
} ws_given;

/* Cheaper than an initializer, which would write all of `lines`. */
static inline void ws_given_clear(ws_given *given) {
  memset(given, 0, offsetof(ws_given, lines));
  given->number = NAN;
}

typedef struct {
  ws_result *items;
  size_t count;
  size_t hit_count, duplicate_count; /* of all that were offered to it */
  bool has_surplus;                  /* a hit found it full */
} ws_section;

typedef enum {
  WS_DROP_URL,
  WS_DROP_DOMAIN,
  WS_DROP_DATE,
  WS_DROP_DUPLICATE,
  WS_DROP_SURPLUS,
  WS_DROP_REASON_COUNT
} ws_drop_reason;

typedef struct {
  ws_str url;
  ws_drop_reason reason;
} ws_drop;

/* What an answer is cleaned against. It points to things that outlive the answer. */
typedef struct {
  ws_str provider;
  size_t max_results;
  size_t first_rank; /* of the first result, when earlier pages were not read */
  const ws_domains *domains;
  int64_t now;
  int64_t earliest, latest; /* Unix time, inclusive */
  bool filters_dates;
  bool allows_files;
  bool wants_images; /* a hit needs an image, by which it is told from others */
  bool wants_news, wants_content, fetches_content;
  bool lists_drops;
} ws_rules;

/* Zeroed, with `rules` set, it is ready. Check `arena.failed` once it is complete. */
typedef struct {
  ws_rules rules;
  ws_arena arena;
  ws_section sections[WS_SECTION_COUNT];
  ws_texts warnings;
  ws_response response;
  size_t hit_count;
  size_t drop_counts[WS_DROP_REASON_COUNT];
  ws_drop *drops;
  size_t drop_count;
  ws_buffer identity, markup, plain; /* scratch */
} ws_answer;

bool ws_answer_is_full(const ws_answer *answer, ws_section_kind kind, bool is_pinned);

/* Cleans the hit and keeps it, or counts why not. False once the answer is too large. */
bool ws_answer_add(ws_answer *answer, ws_section_kind kind,
                   const ws_given hit[WS_RESULT_FIELD_COUNT]);

/* Sets a field of `record` to a clean copy of what was given, unless it is known already. */
void ws_answer_fill(ws_answer *answer, void *record, const ws_field *field, const ws_given *given);

/* Counts a hit that is not kept, and lists it if the rules say so. */
void ws_answer_drop(ws_answer *answer, ws_str url, ws_drop_reason reason);

/* A clean copy in the answer's arena, as one line. */
ws_str ws_answer_line(ws_answer *answer, ws_str text);

/* Adds "PROVIDER: text", unless the answer has that warning already. */
void ws_answer_warn(ws_answer *answer, ws_str text);

/* Adds a warning for each kind of hit that the provider should not have sent. */
void ws_answer_warn_of_drops(ws_answer *answer);

ws_result *ws_section_find(const ws_section *section, ws_str identity);
size_t ws_answer_count(const ws_answer *answer);
const char *ws_drop_reason_text(ws_drop_reason reason);

/* Empties it and keeps its rules. Safe to repeat. */
void ws_answer_release(ws_answer *answer);

#endif
