/* Which certificate authorities a request trusts. The system's are in a bundle, and often in a
 * folder too. Parsing the bundle costs five times a whole run of the command, while OpenSSL reads
 * only the file that it needs from the folder. So the folder is tried first. */
#ifndef WS_TRUST_H
#define WS_TRUST_H

#include <curl/curl.h>
#include <stdbool.h>

typedef enum {
  WS_TRUST_FAILED,
  WS_TRUST_FOLDER, /* a server that it cannot verify may yet pass with the bundle */
  WS_TRUST_ALL
} ws_trust;

/* `ca_file` replaces the system's authorities, and may be NULL. */
ws_trust ws_trust_set(CURL *easy, const char *ca_file, bool needs_bundle);

#endif
