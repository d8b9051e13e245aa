#include "notes/index/location.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/folders.h"

void ws_location_add_path(ws_buffer *out, ws_str cache_dir, ws_str root) {
  ws_digest digest = ws_digest_of(root);
  char hex[65];
  ws_digest_hex(&digest, hex);
  ws_buffer_format(out, "%.*s/notes-index/%.32s.sqlite", WS_STR_ARGS(cache_dir), hex);
}

/* NULL, or why the folder will not do. */
static const char *make_private(const char *folder) {
  struct stat status;
  if (mkdir(folder, 0700) != 0 && errno != EEXIST) return strerror(errno);
  if (lstat(folder, &status) != 0) return strerror(errno);
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  if (status.st_uid != geteuid()) return "it belongs to another user";
  if ((status.st_mode & 0777) != 0700 && chmod(folder, 0700) != 0) return strerror(errno);
  return NULL;
}

bool ws_location_prepare(ws_buffer *path, ws_error *error) {
  char *last = strrchr(ws_buffer_str(path).data, '/');
  *last = '\0';
  ws_folders_make_above(path->data);
  const char *cause = make_private(path->data);
  if (cause) {
    ws_error_set(error, WS_ERROR_CONFIG,
                 "cannot keep the index of the notes in %s: %s; set cache_dir to another folder",
                 path->data, cause);
  }
  *last = '/';
  return !cause;
}
