#include "net/trust.h"

#include "base/str.h"

/* Other TLS libraries read the whole folder, or none of it. */
static bool uses_openssl(void) {
  return ws_str_starts_with(ws_str_of(curl_version_info(CURLVERSION_NOW)->ssl_version),
                            WS_STR("OpenSSL"));
}

/* The bundle and the folder are never set together: libcurl would parse the bundle for each
 * connection. */
ws_trust ws_trust_set(CURL *easy, const char *ca_file, bool needs_bundle) {
  char *bundle = NULL, *folder = NULL;
  curl_easy_getinfo(easy, CURLINFO_CAINFO, &bundle);
  curl_easy_getinfo(easy, CURLINFO_CAPATH, &folder);
  bool is_folder_first = !ca_file && bundle && folder && !needs_bundle && uses_openssl();
  const char *file = ca_file || is_folder_first ? ca_file : bundle;
  curl_easy_setopt(easy, CURLOPT_CAPATH, file ? NULL : folder);
  if (curl_easy_setopt(easy, CURLOPT_CAINFO, file) != CURLE_OK) return WS_TRUST_FAILED;
  return is_folder_first ? WS_TRUST_FOLDER : WS_TRUST_ALL;
}
