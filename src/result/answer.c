#include "result/answer.h"

#include <limits.h>
#include <math.h>

#include "html/text.h"
#include "text/duration.h"
#include "text/plain.h"
#include "text/utf8.h"

enum { MAX_PINNED = 200, MAX_WARNINGS = 32, MAX_LISTED_DROPS = 1000, SHOWN_URL_BYTES = 300 };

static const char *const drop_texts[] = {
    [WS_DROP_URL] = "no usable URL",
    [WS_DROP_DOMAIN] = "ruled out by the domain lists",
    [WS_DROP_DATE] = "dated outside date_range",
    [WS_DROP_DUPLICATE] = "a duplicate",
    [WS_DROP_SURPLUS] = "past max_results",
};

static ws_str keep(ws_answer *answer, ws_str text) {
  if (answer->plain.failed || answer->markup.failed) answer->arena.failed = true;
  return ws_arena_copy(&answer->arena, text);
}

ws_str ws_answer_line(ws_answer *answer, ws_str text) {
  return keep(answer, ws_plain_line(text, &answer->plain));
}

static ws_str clean_document(ws_answer *answer, ws_str text) {
  return keep(answer, ws_plain_document(text, &answer->plain));
}

static ws_str clean_text(ws_answer *answer, ws_str text, bool is_html) {
  return ws_answer_line(answer, is_html ? ws_html_text(text, &answer->markup) : text);
}

static bool read_date(ws_date *date, const ws_given *given, int64_t now) {
  if (given->text.len > 0) return ws_date_parse(date, given->text, now);
  return ws_date_from_number(date, given->number);
}

static double score_of(double given, size_t rank) {
  return given >= 0 && given <= 1 ? given : round(1e4 / (10 + (double)rank)) / 1e3;
}

static bool read_url(ws_answer *answer, ws_url *url, ws_str text) {
  return ws_url_parse(url, text, &answer->arena) &&
         (url->scheme != WS_URL_FILE || answer->rules.allows_files);
}

void ws_answer_drop(ws_answer *answer, ws_str url, ws_drop_reason reason) {
  answer->drop_counts[reason]++;
  if (!answer->rules.lists_drops || answer->drop_count == MAX_LISTED_DROPS) return;
  ws_drop *drops =
      ws_arena_extend(&answer->arena, answer->drops, answer->drop_count, sizeof *drops);
  if (!drops) return;
  url = ws_answer_line(answer, ws_utf8_clip(url, SHOWN_URL_BYTES));
  drops[answer->drop_count++] = (ws_drop){url, reason};
  answer->drops = drops;
}

static bool has_room(const ws_answer *answer) { return answer->arena.size <= WS_MAX_ANSWER_BYTES; }

static inline bool can_fill(const void *record, const ws_field *field, const ws_given *given) {
  return (given->text.len > 0 || given->count > 0 || given->number > 0) &&
         ws_field_length(field, record) == 0;
}

static ws_str clip(const ws_field *field, ws_str text) {
  return field->max_bytes ? ws_utf8_clip(text, field->max_bytes) : text;
}

/* It may come as text, and a video's length as in "4:03". */
static double read_count(const ws_given *given) {
  double count = given->text.len > 0 ? ws_duration_parse(given->text) : round(given->number);
  return count > 0 && count <= INT_MAX ? count : 0;
}

static ws_members clean_members(ws_answer *answer, const ws_given *given) {
  ws_member *items = ws_arena_alloc(&answer->arena, given->count * sizeof *items);
  size_t count = 0;
  for (size_t i = 0; items && i < given->count; i++) {
    ws_member member = given->members[i];
    if (member.type == WS_MEMBER_TEXT) {
      /* Cleaning can lengthen a text, and what is kept must pass through the cache unchanged. */
      ws_str line =
          ws_plain_line(ws_utf8_clip(member.text, WS_MAX_MEMBER_TEXT_BYTES), &answer->plain);
      member.text = keep(answer, ws_str_trim(ws_utf8_clip(line, WS_MAX_MEMBER_TEXT_BYTES)));
      if (member.text.len == 0) continue;
    }
    member.name = ws_arena_copy(&answer->arena, member.name);
    items[count++] = member;
  }
  return (ws_members){items, count};
}

void ws_answer_fill(ws_answer *answer, void *record, const ws_field *field, const ws_given *given) {
  if (!can_fill(record, field, given)) return;
  ws_str text = clip(field, given->text);
  ws_url url;
  ws_date date;
  switch (field->type) {
  case WS_FIELD_LINE: WS_TEXT_OF(record, field) = clean_text(answer, text, given->is_html); break;
  case WS_FIELD_DOCUMENT: WS_TEXT_OF(record, field) = clean_document(answer, text); break;
  case WS_FIELD_URL:
    /* An allowlist names sites, whose media often come from other hosts. */
    if (read_url(answer, &url, text) && !ws_domains_block(answer->rules.domains, &url)) {
      WS_TEXT_OF(record, field) = url.text;
    }
    break;
  case WS_FIELD_DATE:
    if (!read_date(&date, given, answer->rules.now)) break;
    WS_TEXT_OF(record, field) = keep(answer, ws_str_of(date.iso));
    break;
  case WS_FIELD_LINES:
    for (size_t i = 0; i < given->count && has_room(answer); i++) {
      ws_str line = clean_text(answer, clip(field, given->lines[i]), given->is_html);
      if (line.len > 0) ws_texts_add(&WS_LINES_OF(record, field), &answer->arena, line);
    }
    break;
  case WS_FIELD_MEMBERS: WS_MEMBERS_OF(record, field) = clean_members(answer, given); break;
  case WS_FIELD_COUNT: WS_NUMBER_OF(record, field) = read_count(given); break;
  default:
    if (given->number > 0 && isfinite(given->number)) WS_NUMBER_OF(record, field) = given->number;
  }
}

static ws_str identify(ws_answer *answer, const ws_url *url) {
  ws_buffer_clear(&answer->identity);
  ws_url_add_identity(&answer->identity, url);
  if (answer->identity.failed) answer->arena.failed = true;
  return ws_buffer_str(&answer->identity);
}

bool ws_answer_is_full(const ws_answer *answer, ws_section_kind kind, bool is_pinned) {
  return answer->sections[kind].count >= answer->rules.max_results + (is_pinned ? MAX_PINNED : 0);
}

static ws_str stand_in_snippet(ws_answer *answer, const ws_result *result, const ws_given *hit) {
  if (result->excerpts.count > 0) return result->excerpts.items[0];
  ws_str content = hit[WS_RESULT_full_content].text;
  return ws_answer_line(answer, ws_plain_clip(content, WS_SNIPPET_BYTES, &answer->markup));
}

static void add(ws_answer *answer, ws_section_kind kind, const ws_given *hit) {
  ws_section *section = &answer->sections[kind];
  const ws_rules *rules = &answer->rules;
  ws_str link = hit[WS_RESULT_url].text;
  size_t hit_number = section->hit_count++;
  ws_url url, image;
  if (!read_url(answer, &url, link) ||
      (rules->wants_images && !read_url(answer, &image, hit[WS_RESULT_image_url].text))) {
    ws_answer_drop(answer, link, WS_DROP_URL);
    return;
  }
  if (!ws_domains_allow(rules->domains, &url) ||
      (rules->wants_images && ws_domains_block(rules->domains, &image))) {
    ws_answer_drop(answer, link, WS_DROP_DOMAIN);
    return;
  }
  bool is_surplus = ws_answer_is_full(answer, kind, hit[WS_RESULT_pinned].number > 0);
  section->has_surplus |= is_surplus;
  /* Whether it is a duplicate too matters only to a trace, which must not add to the warnings. */
  if (is_surplus && !rules->lists_drops) return;
  ws_date date;
  bool is_dated = !is_surplus && read_date(&date, &hit[WS_RESULT_published_at], rules->now);
  if (is_dated && rules->filters_dates &&
      (date.seconds < rules->earliest || date.seconds > rules->latest)) {
    ws_answer_drop(answer, link, WS_DROP_DATE);
    return;
  }
  ws_str identity = identify(answer, rules->wants_images ? &image : &url);
  if (ws_section_find(section, identity)) {
    section->duplicate_count += !is_surplus;
    ws_answer_drop(answer, link, WS_DROP_DUPLICATE);
    return;
  }
  if (is_surplus) {
    ws_answer_drop(answer, link, WS_DROP_SURPLUS);
    return;
  }

  ws_result *items = ws_arena_extend(&answer->arena, section->items, section->count, sizeof *items);
  if (!items) return;
  ws_result *result = &items[section->count];
  *result = (ws_result){
      .url = url.text,
      .published_at = ws_arena_copy(&answer->arena, ws_str_of(is_dated ? date.iso : "")),
      .provider = rules->provider,
      .identity = ws_arena_copy(&answer->arena, identity),
      .hit_number = hit_number,
      .relevance_score =
          score_of(hit[WS_RESULT_relevance_score].number, rules->first_rank + section->count++),
      .needs_page = rules->fetches_content && url.scheme != WS_URL_FILE,
  };
  WS_EACH_RESULT_FIELD (i) {
    const ws_field *field = &ws_result_fields[i];
    if (i == WS_RESULT_full_content && !rules->wants_content) continue;
    if (can_fill(result, field, &hit[i])) ws_answer_fill(answer, result, field, &hit[i]);
  }
  if (result->snippet.len == 0) result->snippet = stand_in_snippet(answer, result, hit);
  section->items = items;
}

bool ws_answer_add(ws_answer *answer, ws_section_kind kind,
                   const ws_given hit[WS_RESULT_FIELD_COUNT]) {
  if (kind == WS_NEWS && !answer->rules.wants_news) return true;
  answer->hit_count++;
  add(answer, kind, hit);
  return has_room(answer);
}

void ws_answer_warn(ws_answer *answer, ws_str text) {
  ws_texts *warnings = &answer->warnings;
  text = ws_plain_line(text, &answer->plain);
  if (text.len == 0 || warnings->count == MAX_WARNINGS) return;
  ws_str warning = ws_arena_format(&answer->arena, "%.*s: %.*s",
                                   WS_STR_ARGS(answer->rules.provider), WS_STR_ARGS(text));
  if (!ws_texts_contain(*warnings, warning)) ws_texts_add(warnings, &answer->arena, warning);
}

void ws_answer_warn_of_drops(ws_answer *answer) {
  for (ws_drop_reason reason = WS_DROP_URL; reason <= WS_DROP_DATE; reason++) {
    size_t count = answer->drop_counts[reason];
    if (count == 0) continue;
    ws_answer_warn(answer, ws_arena_format(&answer->arena, "dropped %zu %s: %s", count,
                                           count == 1 ? "hit" : "hits", drop_texts[reason]));
  }
}

ws_result *ws_section_find(const ws_section *section, ws_str identity) {
  for (size_t i = 0; i < section->count; i++) {
    if (ws_str_equal(section->items[i].identity, identity)) return &section->items[i];
  }
  return NULL;
}

size_t ws_answer_count(const ws_answer *answer) {
  return answer->sections[WS_WEB].count + answer->sections[WS_NEWS].count;
}

const char *ws_drop_reason_text(ws_drop_reason reason) { return drop_texts[reason]; }

void ws_answer_release(ws_answer *answer) {
  ws_arena_release(&answer->arena);
  ws_buffer_release(&answer->identity);
  ws_buffer_release(&answer->markup);
  ws_buffer_release(&answer->plain);
  *answer = (ws_answer){.rules = answer->rules};
}
