#include "sandbox/error_message.h"

/* Finds the innermost function of a script on the thread's stack. */
static bool find_script_frame(lua_State *thread, lua_Debug *frame) {
  for (int level = 0; thread && lua_getstack(thread, level, frame); level++) {
    lua_getinfo(thread, "Sl", frame);
    if (frame->currentline > 0) return true;
  }
  return false;
}

void ws_error_message_write(ws_buffer *message, lua_State *thread, ws_str cause) {
  ws_buffer_recycle(message);
  lua_Debug frame;
  if (find_script_frame(thread, &frame)) {
    ws_str file = ws_str_of(frame.short_src);
    bool is_placed = ws_str_starts_with(cause, file) &&
                     ws_str_starts_with(ws_str_skip(cause, file.len), WS_STR(":"));
    if (!is_placed) ws_buffer_format(message, "%s:%d: ", frame.short_src, frame.currentline);
  }
  ws_buffer_add(message, cause);
}
