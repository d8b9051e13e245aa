/* Making the folders that a file of ours goes in. */
#ifndef WS_FOLDERS_H
#define WS_FOLDERS_H

#include <string.h>
#include <sys/stat.h>

/* Makes each missing folder above `path`, for its user alone. A failure shows when the path is
 * used. `path` is changed during the call. */
static inline void ws_folders_make_above(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

#endif
