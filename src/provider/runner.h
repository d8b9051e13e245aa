/* Runs code in a program's sandbox, which is made and loaded on first use. */
#ifndef WS_PROVIDER_RUNNER_H
#define WS_PROVIDER_RUNNER_H

#include "provider/program.h"

/* Calls `body` as ws_sandbox_run does. `attempt` may be NULL. On failure, `message` starts with the
 * file's name and is not yet redacted. It is in the program's scratch buffer. */
bool ws_program_run(ws_program *program, ws_attempt *attempt, lua_CFunction body, void *context,
                    ws_str *message);

/* `text` is what the script declares, as JSON; or, on failure, a message as above. */
bool ws_program_describe(ws_program *program, ws_str *text);

void ws_program_release(ws_program *program);

#endif
