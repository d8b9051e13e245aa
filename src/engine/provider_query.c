#include "engine/provider_query.h"

#include "text/utf8.h"

enum { MAX_SITE_TERMS = 20 };

/* The query is one line with single spaces. */
static size_t count_words(ws_str query) {
  size_t count = 0;
  for (; query.len > 0; count++) ws_str_split(&query, ' ');
  return count;
}

static bool is_too_long(const ws_abilities *can, ws_str query) {
  return query.len > can->query_length && ws_utf8_length(query) > can->query_length;
}

static bool has_too_many_words(const ws_abilities *can, ws_str query) {
  return query.len > can->query_words && count_words(query) > can->query_words;
}

static bool has_paths(ws_domain_list list) {
  for (size_t i = 0; i < list.count; i++) {
    if (list.items[i].path.len > 0) return true;
  }
  return false;
}

static bool has_more_hosts_than(ws_domain_list list, size_t limit) {
  if (list.count <= limit) return false;
  size_t hosts = 0;
  for (size_t i = 0; i < list.count && hosts <= limit; i++)
    hosts += !ws_domains_repeats_host(list, i);
  return hosts > limit;
}

static bool has_suffix(ws_domain_list list) {
  for (size_t i = 0; i < list.count; i++) {
    if (ws_domain_is_suffix(list.items[i])) return true;
  }
  return false;
}

/* Adds the list to the query, if it fits. A path goes along only for terms that the user typed. */
static void add_site_terms(ws_attempt *attempt, ws_domain_list list, ws_str prefix,
                           bool is_choice) {
  bool adds_paths = attempt->job->has_site_terms && list.count <= MAX_SITE_TERMS;
  if (prefix.len == 0 || list.count == 0 || has_more_hosts_than(list, MAX_SITE_TERMS)) return;
  /* Excluding the whole host would exclude more than the listed path. */
  if (!is_choice && !adds_paths && has_paths(list)) return;
  bool is_group = is_choice && (adds_paths ? list.count > 1 : has_more_hosts_than(list, 1));
  ws_buffer query = {0};
  ws_buffer_add(&query, attempt->provider_query.subject);
  for (size_t i = 0; i < list.count; i++) {
    if (!adds_paths && ws_domains_repeats_host(list, i)) continue;
    ws_buffer_add(&query, ws_str_of(!is_group ? " " : i == 0 ? " (" : " OR "));
    ws_buffer_add(&query, prefix);
    ws_buffer_add(&query, list.items[i].host);
    if (adds_paths) ws_buffer_add(&query, list.items[i].path);
  }
  if (is_group) ws_buffer_add_char(&query, ')');

  const ws_abilities *can = &attempt->provider->can;
  ws_str text = ws_str_trim(ws_buffer_str(&query));
  if (!query.failed && !is_too_long(can, text) && !has_too_many_words(can, text)) {
    attempt->provider_query.subject = ws_arena_copy(&attempt->task->arena, text);
  }
  ws_buffer_release(&query);
}

static bool takes_list(const ws_attempt *attempt, ws_domain_list list, int place, size_t limit) {
  return ws_attempt_abilities(attempt)->supports[place] && !has_more_hosts_than(list, limit) &&
         (attempt->provider->can.suffix_prefix.data || !has_suffix(list));
}

/* The core enforces the lists in any case, so one that does not fit whole is just not passed on. */
static void fit_domains(ws_attempt *attempt, const ws_domains *domains) {
  const ws_abilities *can = &attempt->provider->can;
  ws_job *asked = &attempt->provider_query;
  if (takes_list(attempt, domains->include, WS_OPTION_include_domains, can->include_domains)) {
    asked->include_domains = domains->include;
  } else {
    add_site_terms(attempt, domains->include, can->include_operator, true);
  }
  if (domains->include.count == 0 && !has_paths(domains->exclude) &&
      takes_list(attempt, domains->exclude, WS_OPTION_exclude_domains, can->exclude_domains)) {
    asked->exclude_domains = domains->exclude;
  } else if (domains->include.count == 0 || attempt->job->has_site_terms) {
    add_site_terms(attempt, domains->exclude, can->exclude_operator, false);
  }
  /* The query was only site: terms, and a service needs something to search for. */
  if (asked->subject.len == 0) {
    asked->subject =
        domains->include.count ? domains->include.items[0].host : attempt->job->subject;
  }
}

bool ws_provider_query_decline(ws_attempt *attempt, int place) {
  const ws_job *job = attempt->job;
  const ws_option *option = &ws_options[place];
  /* Turning something off asks for nothing that the provider could lack. */
  bool is_off = option->type == WS_AS_SWITCH ? WS_OPTION_OF(job, option, SWITCH) == WS_OFF
                                             : place == WS_OPTION_safe_search &&
                                                   ws_str_equal(job->safe_search, WS_STR("off"));
  if (option->has_fallback || is_off || !ws_job_has(job, option)) return false;
  if (place == WS_OPTION_date_range) attempt->answer.rules.filters_dates = true;
  ws_answer_warn(
      &attempt->answer,
      ws_arena_format(&attempt->task->arena, "cannot honour %s, so it was left out", option->name));
  return true;
}

bool ws_provider_query_make(ws_attempt *attempt) {
  const ws_job *job = attempt->job;
  const ws_abilities *can = &attempt->provider->can;
  const ws_category_abilities *category = ws_attempt_abilities(attempt);
  bool is_long = is_too_long(can, job->words);
  if (is_long || has_too_many_words(can, job->words)) {
    attempt->is_blameless = true;
    ws_error error = {0};
    ws_error_set(&error, WS_ERROR_CONFIG, "the query is longer than its limit of %zu %s",
                 is_long ? can->query_length : can->query_words, is_long ? "characters" : "words");
    ws_attempt_finish(attempt, &error);
    return false;
  }

  ws_job *asked = &attempt->provider_query;
  *asked = *job;
  if (job->safe_search.len == 0) asked->safe_search = WS_STR("moderate");
  asked->include_domains = asked->exclude_domains = (ws_domain_list){0};
  asked->subject = job->words;
  /* News comes with the first page alone, so no second request is made for it later. */
  if (job->page > 1 && job->news == WS_ON) asked->news = WS_UNSET;
  if (!ws_pager_begin(&attempt->pager, &category->paging, job, &attempt->answer)) {
    attempt->is_blameless = true;
    ws_attempt_finish(attempt, NULL);
    return false;
  }
  if (job->domains) fit_domains(attempt, job->domains);
  for (int place = 0; place < WS_PROVIDER_OPTION_COUNT; place++) {
    if (category->supports[place]) continue;
    memset((char *)asked + ws_options[place].offset, 0, ws_options[place].size);
    ws_provider_query_decline(attempt, place);
  }
  return true;
}
