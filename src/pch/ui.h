#include "pch/library.h"

#include <adwaita.h>
