#include "provider/bytes.h"

#include <nettle/base16.h>

#include "base/digest.h"
#include "provider/program.h"
#include "sandbox/value.h"
#include "text/base64.h"

/* A missing key raises here, where the cause is plain, and does not become a wrong signature. */
static ws_str check_bytes(lua_State *L, int index) {
  ws_str bytes = ws_value_check_text(L, index);
  ws_sandbox_spend(L, bytes.len);
  return bytes;
}

static int return_digest(lua_State *L, ws_digest digest) {
  return ws_return_text(L, ws_digest_bytes(&digest));
}

static int helper_sha256(lua_State *L) { return return_digest(L, ws_digest_of(check_bytes(L, 1))); }

static int helper_hmac_sha256(lua_State *L) {
  ws_str key = check_bytes(L, 1);
  return return_digest(L, ws_digest_hmac(key, check_bytes(L, 2)));
}

static int helper_hex(lua_State *L) {
  ws_str bytes = check_bytes(L, 1);
  luaL_Buffer hex;
  char *digits = luaL_buffinitsize(L, &hex, 2 * bytes.len);
  base16_encode_update(digits, bytes.len, (const uint8_t *)bytes.data);
  luaL_pushresultsize(&hex, 2 * bytes.len);
  return 1;
}

static int helper_base64(lua_State *L) {
  ws_buffer *out = ws_program_scratch(L);
  ws_base64_add(out, check_bytes(L, 1));
  return ws_return_text(L, ws_value_check_buffer(L, out));
}

/* This one reads replies, which may have any type in any place. */
static int helper_unbase64(lua_State *L) {
  ws_buffer *out = ws_program_scratch(L);
  if (lua_type(L, 1) == LUA_TSTRING && ws_base64_add_decoded(out, check_bytes(L, 1))) {
    return ws_return_text(L, ws_value_check_buffer(L, out));
  }
  return ws_return_nil(L);
}

const luaL_Reg ws_bytes_helpers[] = {
    {"sha256", helper_sha256}, {"hmac_sha256", helper_hmac_sha256}, {"hex", helper_hex},
    {"base64", helper_base64}, {"unbase64", helper_unbase64},       {NULL, NULL},
};
