// A plain C interface to one Verilated model. ports.inc lists the model's ports.

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "Vmodel.h"
#include "verilated.h"
#include "verilated_syms.h"
#ifdef CRAGEN_TRACED
#include "verilated_vcd_c.h"
#endif

#define CRAGEN_API extern "C" __attribute__((visibility("default")))

// Verilator's own versions of these hooks end the process, which is the host's.
[[noreturn]] static void stop(const char* file, int line, const std::string& reason) {
    const bool has_place = file != nullptr && *file != '\0';
    const std::string place = has_place ? file + (":" + std::to_string(line)) : "Verilator";
    throw std::runtime_error(place + " stopped the simulation: " + reason);
}

void vl_finish(const char* file, int line, const char* /*scope*/) {
    stop(file, line, "it called `$finish`");
}

void vl_stop(const char* file, int line, const char* /*scope*/) {
    stop(file, line, "it called `$stop`, `$error` or `$fatal`, or an assertion failed");
}

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* reason) {
    stop(file, line, reason);
}

// A missing `$readmemh` file is only a warning to Verilator, but the RAM would be wrong.
void vl_warn(const char* file, int line, const char* /*scope*/, const char* reason) {
    stop(file, line, reason);
}

#ifdef CRAGEN_TRACED
// Verilator's VCD of a model, kept in memory for the host to take piece by piece.
class Trace {
    struct Text : VerilatedVcdFile {
        std::string written;

        bool open(const std::string& /*name*/) override { return true; }
        void close() override {}
        ssize_t write(const char* bytes, ssize_t count) override {
            written.append(bytes, count);
            return count;
        }
    };

    Text text;
    VerilatedVcdC vcd{&text};
    std::string taken;
    uint64_t pieces = 0;

public:
    explicit Trace(Vmodel& model) {
        model.contextp()->traceEverOn(true);
        model.trace(&vcd, 0);
        vcd.open("memory");
    }

    const char* next_piece() {
        if (pieces++ > 0) vcd.dump(pieces);
        vcd.flush();
        taken.swap(text.written);
        text.written.clear();
        return taken.c_str();
    }
};
#endif

struct Instance {
    // Without this the context starts a pool of threads that the model never uses.
    struct Context : VerilatedContext {
        Context() { threads(1); }
    };

    Context context;
    Vmodel model{&context, "TOP"};
    std::string failure;
#ifdef CRAGEN_TRACED
    Trace trace{model};
#endif

    void* probe(const char* scope_name, const char* wire) const {
        const VerilatedScope* scope = context.scopeFind(scope_name);
        const VerilatedVar* variable = scope == nullptr ? nullptr : scope->varFind(wire);
        return variable == nullptr ? nullptr : variable->datap();
    }
};

// One line for each port: its name, `i`, `o` or `probe`, and its width.
CRAGEN_API const char* cragen_ports() {
#define PORT(member, kind, bits) #member " " kind " " #bits "\n"
#define PROBE(scope, wire, bits) wire " probe " #bits "\n"
    return ""
#include "ports.inc"
        ;
#undef PORT
#undef PROBE
}

// Fills `pointers` with each port's storage, in the order of cragen_ports. Null means failure.
CRAGEN_API Instance* cragen_new(void** pointers) {
    try {
        Instance* instance = new Instance;
#define PORT(member, kind, bits) *pointers++ = &instance->model.member;
#define PROBE(scope, wire, bits) *pointers++ = instance->probe(scope, wire);
#include "ports.inc"
        return instance;
    } catch (const std::exception&) {
        return nullptr;
    }
}

// Returns null, or why the simulation cannot go on.
CRAGEN_API const char* cragen_settle(Instance* instance, bool checks_assertions) {
    // Verilator finds the context through the thread, and a thread may run several models.
    Verilated::threadContextp(&instance->context);
    if (instance->context.assertOn() != checks_assertions) {
        instance->context.assertOn(checks_assertions);
    }
    try {
        instance->model.eval();
    } catch (const std::exception& error) {
        instance->failure = error.what();
        std::fflush(stdout);
    }
#ifndef CRAGEN_QUIET
    // The host has its own buffer, and `$display` should not fall behind it.
    std::fflush(stdout);
#endif
    return instance->failure.empty() ? nullptr : instance->failure.c_str();
}

#ifdef CRAGEN_TRACED
// Returns the header of a VCD at first, and then the changes since the call before.
CRAGEN_API const char* cragen_trace(Instance* instance) {
    Verilated::threadContextp(&instance->context);
    try {
        return instance->trace.next_piece();
    } catch (const std::exception& error) {
        // The next cragen_settle reports it.
        instance->failure = error.what();
        return "";
    }
}
#endif

CRAGEN_API void cragen_delete(Instance* instance) {
    Verilated::threadContextp(&instance->context);
    delete instance;
}
