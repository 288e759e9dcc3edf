// What every model and the shim include. It is precompiled once, and cached.

#include <cstdio>
#include <stdexcept>
#include <string>

#include "hooks.h"
#include "verilated.h"
#include "verilated_dpi.h"
#include "verilated_syms.h"

// Tracing makes one such call for each signal and each array element. Verilator inlines them, which
// makes the build several times slower, so they are redirected to these wrappers.
#define CRAGEN_OUT_OF_LINE(method)                                                           \
    template <class Buffer, class... Arguments>                                              \
    __attribute__((noinline)) void cragen_##method(Buffer* buffer, Arguments... arguments) { \
        buffer->method(arguments...);                                                        \
    }
CRAGEN_OUT_OF_LINE(chgBit)
CRAGEN_OUT_OF_LINE(chgCData)
CRAGEN_OUT_OF_LINE(chgSData)
CRAGEN_OUT_OF_LINE(chgIData)
CRAGEN_OUT_OF_LINE(chgQData)
#undef CRAGEN_OUT_OF_LINE
