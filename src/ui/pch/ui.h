#include "base/pch/library.h"

#include <adwaita.h>
