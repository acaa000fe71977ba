/* Compiled once, since reading these takes longer than compiling most files. clang-tidy goes
 * without, so each file still includes what it needs. */
#include "config.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
