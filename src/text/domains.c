#include "text/domains.h"

#include <stdlib.h>

#include "text/path.h"
#include "text/plain.h"
#include "text/utf8.h"

/* Intersecting hosts with paths multiplies them, so the outcome needs a limit. */
enum { MOST_INTERSECTED = 1000000, LONGEST_QUOTE = 100 };

/* Looking up. */

static int compare_domains(const void *first, const void *second) {
  const ws_domain *a = first, *b = second;
  int order = ws_str_compare(a->host, b->host);
  return order ? order : ws_str_compare(a->path, b->path);
}

/* The first entry of exactly this host whose path does not sort before `path`, or NULL. */
static const ws_domain *find_from(ws_domain_list list, ws_str host, ws_str path) {
  ws_domain wanted = {host, path};
  size_t low = 0, high = list.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (compare_domains(&list.items[middle], &wanted) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < list.count && ws_str_equal(list.items[low].host, host) ? &list.items[low] : NULL;
}

static ws_str parent_of(ws_str host) {
  ws_str_split(&host, '.');
  return host;
}

/* Whether exactly this host is listed with `path`, which is normalized, or a path above it. */
static bool lists_path(ws_domain_list list, ws_str host, ws_str path) {
  for (size_t end = 0; end <= path.len; end++) {
    if (end < path.len && path.data[end] != '/') continue;
    const ws_domain *found = find_from(list, host, (ws_str){path.data, end});
    if (!found) return false;
    if (ws_str_equal(found->path, (ws_str){path.data, end})) return true;
  }
  return false;
}

/* An ambiguous URL is refused: an allowlist reads its path strictly and a blocklist loosely, and a
 * path that might lead anywhere is outside every allowed path and inside every blocked one. */
static bool covers(ws_domain_list list, ws_str host, ws_str path, ws_path_reading reading) {
  bool covered = false;
  for (; list.count > 0 && host.len > 0 && !covered; host = parent_of(host)) {
    const ws_domain *first = find_from(list, host, WS_STR(""));
    if (!first) continue;
    if (first->path.len == 0) return true;
    ws_buffer normal = {0};
    covered = ws_path_normalize(&normal, path, reading)
                  ? lists_path(list, host, ws_buffer_str(&normal))
                  : reading == WS_PATH_LOOSE;
    ws_buffer_release(&normal);
  }
  return covered;
}

bool ws_domains_block(const ws_domains *domains, const ws_url *url) {
  return domains && covers(domains->exclude, url->host, url->path, WS_PATH_LOOSE);
}

bool ws_domains_allow(const ws_domains *domains, const ws_url *url) {
  if (!domains) return true;
  if (ws_domains_block(domains, url)) return false;
  return domains->include.count == 0 ||
         covers(domains->include, url->host, url->path, WS_PATH_STRICT);
}

/* Building. Lists grow as buffers of ws_domain, whose text is in the filter's arena. */

typedef struct {
  ws_arena *arena;
  ws_arena parsing; /* scratch memory for parsing entries */
  ws_buffer items;
  ws_buffer text;
  ws_error *error;
} list_builder;

static void add_domain(list_builder *builder, ws_str host, ws_str path) {
  ws_domain domain = {ws_arena_copy(builder->arena, host), ws_arena_copy(builder->arena, path)};
  ws_buffer_add(&builder->items, (ws_str){(const char *)&domain, sizeof domain});
}

static void add_list(list_builder *builder, ws_domain_list list) {
  for (size_t i = 0; i < list.count; i++)
    add_domain(builder, list.items[i].host, list.items[i].path);
}

/* Makes a list of what was added, and starts the next. */
static bool finish_list(list_builder *builder, ws_domain_list *list) {
  size_t added = builder->items.len / sizeof(ws_domain), count = 0;
  ws_domain *items = added ? ws_arena_alloc(builder->arena, builder->items.len) : NULL;
  if (builder->items.failed || builder->arena->failed) return ws_error_no_memory(builder->error);
  if (items) {
    memcpy(items, builder->items.data, builder->items.len);
    qsort(items, added, sizeof *items, compare_domains);
    for (size_t i = 0; i < added; i++) {
      if (count == 0 || compare_domains(&items[count - 1], &items[i])) items[count++] = items[i];
    }
  }
  *list = (ws_domain_list){items, count};
  ws_buffer_clear(&builder->items);
  return true;
}

static ws_str without_quotes(ws_str entry) {
  ws_str_take(&entry, WS_STR("\xEF\xBB\xBF"));
  entry = ws_str_trim(entry);
  bool quoted = entry.len >= 2 && (entry.data[0] == '"' || entry.data[0] == '\'') &&
                entry.data[entry.len - 1] == entry.data[0];
  return quoted ? ws_str_trim((ws_str){entry.data + 1, entry.len - 2}) : entry;
}

/* Leaves the host, the port and the path. */
static ws_str without_decoration(ws_str entry) {
  static const char *const schemes[] = {"https://", "http://", "*://", "//"};
  for (size_t i = 0; i < WS_COUNT(schemes); i++) ws_str_take(&entry, ws_str_of(schemes[i]));
  if (!ws_str_take(&entry, WS_STR("*."))) ws_str_take(&entry, WS_STR("."));
  bool has_path = entry.len > 0 && memchr(entry.data, '/', entry.len);
  while (has_path && entry.data[entry.len - 1] == '*') entry.len--;
  return entry;
}

/* Ignoring any of these would filter by something other than what the user meant: a second entry,
 * an inner wildcard, a query, a mail address or another scheme. */
static bool has_unsupported_part(ws_str entry) {
  for (size_t i = 0; i < entry.len; i++) {
    if (ws_is_space(entry.data[i]) || entry.data[i] == '*' || entry.data[i] == '?') return true;
  }
  ws_str authority = ws_str_split(&entry, '/');
  return authority.len == 0 || memchr(authority.data, '@', authority.len) ||
         authority.data[authority.len - 1] == ':';
}

static bool add_entry(list_builder *builder, ws_str entry, ws_path_reading reading) {
  entry = without_decoration(entry);
  if (has_unsupported_part(entry)) return false;
  ws_buffer_set(&builder->text, WS_STR("http://"));
  ws_buffer_add(&builder->text, entry);
  ws_url url;
  if (!ws_url_parse(&url, ws_buffer_str(&builder->text), &builder->parsing) ||
      !ws_path_normalize(&builder->text, url.path, reading)) {
    return false;
  }
  add_domain(builder, url.host, ws_buffer_str(&builder->text));
  return true;
}

static bool add_entries(list_builder *builder, ws_texts entries, ws_path_reading reading) {
  for (size_t i = 0; i < entries.count; i++) {
    ws_str entry = without_quotes(entries.items[i]);
    if (entry.len == 0 || add_entry(builder, entry, reading)) continue;
    if (builder->text.failed || builder->parsing.failed) return ws_error_no_memory(builder->error);
    ws_str quote = ws_plain_line(ws_utf8_clip(entry, LONGEST_QUOTE), &builder->text);
    return ws_error_set(builder->error, WS_ERROR_CONFIG,
                        "%s: \"%.*s\" is not a domain such as example.com or example.com/blog",
                        reading == WS_PATH_STRICT ? "include_domains" : "exclude_domains",
                        WS_STR_ARGS(quote));
  }
  return true;
}

static bool is_too_long(const list_builder *builder) {
  return builder->items.len / sizeof(ws_domain) > MOST_INTERSECTED;
}

/* Adds the parts of `domain` that `list` covers through entries for its host or one above it. */
static void add_overlap(list_builder *builder, ws_domain domain, ws_domain_list list) {
  if (covers(list, domain.host, domain.path, WS_PATH_STRICT)) {
    add_domain(builder, domain.host, domain.path);
    return;
  }
  for (ws_str host = domain.host; host.len > 0; host = parent_of(host)) {
    const ws_domain *other = find_from(list, host, domain.path);
    for (; other && other < list.items + list.count && ws_str_equal(other->host, host) &&
           ws_str_starts_with(other->path, domain.path);
         other++) {
      if (other->path.data[domain.path.len] == '/') add_domain(builder, domain.host, other->path);
    }
  }
}

static bool add_intersection(list_builder *builder, ws_domain_list a, ws_domain_list b) {
  for (size_t i = 0; i < a.count && !is_too_long(builder); i++) add_overlap(builder, a.items[i], b);
  for (size_t i = 0; i < b.count && !is_too_long(builder); i++) add_overlap(builder, b.items[i], a);
  if (is_too_long(builder)) {
    return ws_error_set(builder->error, WS_ERROR_CONFIG,
                        "include_domains: the lists combine to more than %d entries",
                        MOST_INTERSECTED);
  }
  if (builder->items.len > 0 || builder->items.failed) return true;
  return ws_error_set(
      builder->error, WS_ERROR_CONFIG,
      "include_domains has no domain in common with the allowlist already in force");
}

static bool build_allowlist(list_builder *builder, ws_domain_list *list, ws_domain_list outer,
                            ws_texts entries) {
  if (entries.count == 0) {
    add_list(builder, outer);
    return finish_list(builder, list);
  }
  if (!add_entries(builder, entries, WS_PATH_STRICT) || !finish_list(builder, list)) return false;
  /* Reading this as "no allowlist" would let everything through. */
  if (list->count == 0) {
    return ws_error_set(builder->error, WS_ERROR_CONFIG, "include_domains has only blank entries");
  }
  return outer.count == 0 ||
         (add_intersection(builder, *list, outer) && finish_list(builder, list));
}

static bool build_blocklist(list_builder *builder, ws_domain_list *list, ws_domain_list outer,
                            ws_texts entries) {
  add_list(builder, outer);
  return add_entries(builder, entries, WS_PATH_LOOSE) && finish_list(builder, list);
}

static bool check_something_allowed(const ws_domains *domains, ws_error *error) {
  for (size_t i = 0; i < domains->include.count; i++) {
    ws_domain allowed = domains->include.items[i];
    if (!covers(domains->exclude, allowed.host, allowed.path, WS_PATH_LOOSE)) return true;
  }
  return domains->include.count == 0 ||
         ws_error_set(error, WS_ERROR_CONFIG,
                      "exclude_domains blocks every domain that include_domains allows");
}

ws_domains *ws_domains_new(const ws_domains *outer, ws_texts include, ws_texts exclude,
                           ws_error *error) {
  static const ws_domains no_filter = {0};
  if (!outer) outer = &no_filter;
  ws_domains *domains = calloc(1, sizeof *domains);
  if (!domains) {
    ws_error_no_memory(error);
    return NULL;
  }
  domains->references = 1;

  list_builder builder = {.arena = &domains->arena, .error = error};
  bool built = build_allowlist(&builder, &domains->include, outer->include, include) &&
               build_blocklist(&builder, &domains->exclude, outer->exclude, exclude) &&
               check_something_allowed(domains, error);
  ws_arena_release(&builder.parsing);
  ws_buffer_release(&builder.items);
  ws_buffer_release(&builder.text);
  if (built) return domains;
  ws_domains_release(domains);
  return NULL;
}

ws_domains *ws_domains_retain(ws_domains *domains) {
  if (domains) domains->references++;
  return domains;
}

void ws_domains_release(ws_domains *domains) {
  if (!domains || --domains->references > 0) return;
  ws_arena_release(&domains->arena);
  free(domains);
}
