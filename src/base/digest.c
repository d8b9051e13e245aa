#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

/* The arguments that receive a digest. Before version 4, Nettle also takes its size. */
#if NETTLE_VERSION_MAJOR < 4
#define INTO(digest) sizeof(digest), (digest).bytes
#else
#define INTO(digest) (digest).bytes
#endif

static const uint8_t *bytes_of(ws_str text) { return (const uint8_t *)(text.len ? text.data : ""); }

ws_digest ws_digest_of(ws_str bytes) {
  struct sha256_ctx state;
  sha256_init(&state);
  sha256_update(&state, bytes.len, bytes_of(bytes));
  ws_digest digest;
  sha256_digest(&state, INTO(digest));
  return digest;
}

ws_digest ws_digest_hmac(ws_str key, ws_str message) {
  struct hmac_sha256_ctx state;
  hmac_sha256_set_key(&state, key.len, bytes_of(key));
  hmac_sha256_update(&state, message.len, bytes_of(message));
  ws_digest digest;
  hmac_sha256_digest(&state, INTO(digest));
  return digest;
}

void ws_digest_hex(const ws_digest *digest, char hex[65]) {
  base16_encode_update(hex, sizeof digest->bytes, digest->bytes);
  hex[64] = '\0';
}
