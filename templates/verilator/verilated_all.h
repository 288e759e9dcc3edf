// What every model and the shim include. It is precompiled once, and cached.

#include <cstdio>
#include <stdexcept>
#include <string>

#include "verilated.h"
#include "verilated_dpi.h"
#include "verilated_syms.h"
