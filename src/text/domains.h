/* The domain filter: an allowlist and a blocklist. It never changes once made. */
#ifndef WS_DOMAINS_H
#define WS_DOMAINS_H

#include "base/error.h"
#include "text/url.h"

/* Covers the host and its subdomains, and with a path only that path and what lies below it. */
typedef struct {
  ws_str host; /* as in ws_url */
  ws_str path; /* empty, or "/like/this" */
} ws_domain;

typedef struct {
  const ws_domain *items; /* sorted, without repeats */
  size_t count;
} ws_domain_list;

/* A host has an entry for each of its paths, and they stand together. */
static inline bool ws_domains_repeats_host(ws_domain_list list, size_t place) {
  return place > 0 && ws_str_equal(list.items[place].host, list.items[place - 1].host);
}

/* Such as "gov", typed as ".gov". */
static inline bool ws_domain_is_suffix(ws_domain domain) {
  return !memchr(domain.host.data, '.', domain.host.len) && domain.host.data[0] != '[';
}

typedef struct {
  ws_domain_list include; /* empty: every host */
  ws_domain_list exclude;
  size_t references;
  ws_arena arena;
} ws_domains;

/* Reads entries as people type them ("https://Example.com./", "*.example.com", "bücher.de",
 * "example.com/blog") and narrows `outer`, which may be NULL: allowlists intersect and blocklists
 * unite. NULL with a config error for an entry that is no domain, or when nothing is left allowed.
 * The caller owns one reference. */
ws_domains *ws_domains_new(const ws_domains *outer, ws_texts include, ws_texts exclude,
                           ws_error *error);

/* These take NULL for "no filter". */
ws_domains *ws_domains_retain(ws_domains *domains);
void ws_domains_release(ws_domains *domains);
bool ws_domains_allow(const ws_domains *domains, const ws_url *url);

/* By the blocklist alone. */
bool ws_domains_block(const ws_domains *domains, const ws_url *url);

#endif
