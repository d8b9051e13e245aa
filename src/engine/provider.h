/* A configured backend. Each kind of backend puts this first in a struct of its own. */
#ifndef WS_PROVIDER_H
#define WS_PROVIDER_H

#include "engine/engine.h"
#include "engine/paging.h"
#include "limits/shared_health.h"

typedef struct ws_attempt ws_attempt;

typedef struct {
  /* Begins work that ends in ws_attempt_finish, which it may call at once. */
  void (*start)(ws_attempt *attempt);
  /* The attempt has ended, however it did: lets go of `attempt->backend_state`. Its calls are
   * stopped already. May be NULL. */
  void (*cancel)(ws_attempt *attempt);
  /* Frees what the backend added to the provider. May be NULL. */
  void (*release)(ws_provider *provider);
} ws_backend;

typedef struct {
  bool is_offered;
  bool supports[WS_PROVIDER_OPTION_COUNT];
  ws_paging paging;
} ws_category_abilities;

/* A limit is SIZE_MAX where there is none. */
typedef struct {
  ws_category_abilities categories[WS_CATEGORY_COUNT];
  ws_str suffix_prefix; /* goes before "gov" in a list; `data` is NULL if it takes no suffix */
  size_t query_length, query_words, include_domains, exclude_domains;
  ws_str include_operator, exclude_operator; /* such as "site:"; empty where there is none */
  bool gives_files;
} ws_abilities;

struct ws_provider {
  const ws_backend *backend;
  ws_engine *engine;
  size_t references;
  ws_arena arena;

  ws_str name; /* lives as long as the engine */
  ws_stats *stats;
  ws_digest fingerprint; /* of its script, settings and credentials */
  ws_abilities can;
  ws_texts secrets;
  ws_texts literals; /* the strings in its script, which can hold neither a key nor a query */
  ws_str key_advice; /* follows an auth error: "check the key in NAME_API_KEY" */
  bool is_last_resort;
  bool runs_in_host; /* as against in a sandbox */
  ws_url *origins;   /* where a script's requests may go */
  size_t origin_count;

  ws_gate *gate; /* NULL for the reader, which has one for each host */
  ws_gate_limits limits;
  ws_health health;
  ws_shared_health shared_health;
  struct ws_route *probe; /* running, or NULL; see probe.h */
  double suspended_until;
};

/* `size` zeroed bytes that start with a provider, and one reference. NULL when memory has run out.
 */
ws_provider *ws_provider_new(size_t size, const ws_backend *backend, ws_engine *engine,
                             ws_str name);

ws_provider *ws_provider_retain(ws_provider *provider);

/* Takes NULL. */
void ws_provider_release(ws_provider *provider);

/* Rests a provider whose script keeps running out of time. Unlike a rest at its gate, this spares
 * other providers with the same origin, and other processes. */
void ws_provider_suspend(ws_provider *provider, double seconds);

/* Sets `error` when it is. */
bool ws_provider_is_suspended(const ws_provider *provider, ws_error *error);

/* Seconds; 0 when it is not resting. */
double ws_provider_rest_left(const ws_provider *provider);

#endif
