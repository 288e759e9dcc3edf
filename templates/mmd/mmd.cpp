// The functions that Intel's runtime calls in a board library.

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "board.h"

#define MMD_API extern "C" __attribute__((visibility("default")))

namespace {

using InterruptHandler = void (*)(int handle, void* user);
using StatusHandler = void (*)(int handle, void* user, void* op, int status);

constexpr int OK = 0;
constexpr int REFUSED = -1;
constexpr const char* DEVICE_NAME = "sim0";
constexpr int KERNEL_INTERFACE = 0;
constexpr int MEMORY_INTERFACE = 1;
constexpr int NO_INTERFACE = -1;
constexpr unsigned CYCLES_PER_TURN = 256;

struct Library {
    Board board;
    std::recursive_mutex lock;
    InterruptHandler on_interrupt = nullptr;
    void* interrupt_user = nullptr;
    StatusHandler on_status = nullptr;
    void* status_user = nullptr;
};

// It is never freed: the board stays powered between a close and the next open, as the runtime
// expects.
Library& the_library() {
    static Library* const library = new Library;
    return *library;
}

// Runs `call` on the library, if this is its handle. The runtime ignores a failed access
// and would wait for ever, so a simulation that cannot go on ends the process.
template <typename Call>
int with(int handle, Call call) noexcept {
    if (handle != design().handle) return REFUSED;
    try {
        Library& library = the_library();
        const std::lock_guard<std::recursive_mutex> guard(library.lock);
        return call(library);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: on the simulated board %s, %s\n", design().board,
                     error.what());
        std::fflush(nullptr);
        std::_Exit(EXIT_FAILURE);
    }
}

bool reaches(int interface, size_t address, size_t length) {
    if (interface == MEMORY_INTERFACE) return DeviceMemory::holds(address, length);
    return interface == KERNEL_INTERFACE && length <= design().span &&
           address <= design().span - length;
}

// Every transfer is over when its call returns. One with an `op` is reported to the handler too.
int finish(const Library& library, void* op) {
    if (op != nullptr && library.on_status != nullptr)
        library.on_status(design().handle, library.status_user, op, OK);
    return OK;
}

struct Answer {
    size_t capacity;
    void* out;
    size_t* size_out;

    int bytes(const void* value, size_t size) const {
        if (out != nullptr) std::memcpy(out, value, std::min(size, capacity));
        if (size_out != nullptr) *size_out = size;
        return OK;
    }

    template <typename Number>
    int number(Number value) const {
        return bytes(&value, sizeof value);
    }

    int text(const char* value) const { return bytes(value, std::strlen(value) + 1); }
};

// A channel's handle is its place in the list, counted from 1.
Channel* find_channel(Library& library, int handle) {
    std::vector<Channel>& channels = library.board.channels;
    const size_t index = static_cast<size_t>(handle) - 1;
    return index < channels.size() ? &channels[index] : nullptr;
}

}  // namespace

MMD_API int aocl_mmd_get_offline_info(int id, size_t capacity, void* out, size_t* size_out) {
    enum { VERSION, BOARD_COUNT, BOARD_NAMES, VENDOR_NAME, VENDOR_ID, USES_YIELD, MEMORY_KINDS };
    constexpr int PHYSICAL_MEMORY = 1;
    const Answer answer{capacity, out, size_out};
    switch (id) {
        case VERSION: return answer.text("20.3");
        case BOARD_COUNT: return answer.number(1);
        case BOARD_NAMES: return answer.text(DEVICE_NAME);
        case VENDOR_NAME: return answer.text("cragen");
        case VENDOR_ID: return answer.number(0);
        case USES_YIELD: return answer.number(1);
        case MEMORY_KINDS: return answer.number(PHYSICAL_MEMORY);
        default: return REFUSED;
    }
}

MMD_API int aocl_mmd_get_info(int handle, int id, size_t capacity, void* out, size_t* size_out) {
    enum {
        KERNEL_INTERFACE_COUNT = 1,
        KERNEL,
        PLL,
        MEMORY,
        TEMPERATURE,
        LINK,
        BOARD_NAME,
        UNIQUE_ID
    };
    enum {
        READS = 9,
        WRITES,
        TRANSFERS,
        HOST_ALIGNMENT,
        HOST_ALLOCATION,
        SHARED_ALLOCATION,
        DEVICE_ALLOCATION
    };
    const Answer answer{capacity, out, size_out};
    if (handle != design().handle) return REFUSED;
    switch (id) {
        case KERNEL: return answer.number(KERNEL_INTERFACE);
        case PLL: return answer.number(NO_INTERFACE);
        case MEMORY: return answer.number(MEMORY_INTERFACE);
        case TEMPERATURE: return answer.number(0.0F);
        case LINK: return answer.text("Verilator");
        case BOARD_NAME: return answer.text(design().board);
        case UNIQUE_ID: return answer.number(handle);
        case KERNEL_INTERFACE_COUNT:
        case READS:
        case WRITES:
        case TRANSFERS: return answer.number(1);
        case HOST_ALIGNMENT: return answer.number(size_t{64});
        case HOST_ALLOCATION:
        case SHARED_ALLOCATION:
        case DEVICE_ALLOCATION: return answer.number(0U);
        default: return REFUSED;
    }
}

MMD_API int aocl_mmd_open(const char* name) {
    if (name == nullptr || std::strcmp(name, DEVICE_NAME) != 0) return REFUSED;
    return with(design().handle, [](const Library&) { return design().handle; });
}

MMD_API int aocl_mmd_close(int handle) {
    return with(handle, [](Library& library) {
        library.on_interrupt = nullptr;
        library.on_status = nullptr;
        return OK;
    });
}

MMD_API int aocl_mmd_set_interrupt_handler(int handle, InterruptHandler handler, void* user) {
    return with(handle, [&](Library& library) {
        library.on_interrupt = handler;
        library.interrupt_user = user;
        return OK;
    });
}

MMD_API int aocl_mmd_set_status_handler(int handle, StatusHandler handler, void* user) {
    return with(handle, [&](Library& library) {
        library.on_status = handler;
        library.status_user = user;
        return OK;
    });
}

// The only place that calls the interrupt handler, since that must not run inside an access.
MMD_API int aocl_mmd_yield(int handle) {
    return with(handle, [&](Library& library) {
        Board& board = library.board;
        unsigned cycles = 0;
        do {
            board.tick();
        } while (++cycles < CYCLES_PER_TURN && !board.interrupt.is_high());
        if (board.interrupt.is_high() && library.on_interrupt != nullptr)
            library.on_interrupt(handle, library.interrupt_user);
        return OK;
    });
}

MMD_API int aocl_mmd_read(int handle, void* op, size_t length, void* to, int interface,
                          size_t address) {
    return with(handle, [&](Library& library) {
        if (!reaches(interface, address, length)) return REFUSED;
        if (interface == MEMORY_INTERFACE) {
            library.board.memory.read(address, length, static_cast<uint8_t*>(to));
        } else {
            library.board.read(address, length, static_cast<uint8_t*>(to));
        }
        return finish(library, op);
    });
}

MMD_API int aocl_mmd_write(int handle, void* op, size_t length, const void* from, int interface,
                           size_t address) {
    return with(handle, [&](Library& library) {
        if (!reaches(interface, address, length)) return REFUSED;
        if (interface == MEMORY_INTERFACE) {
            library.board.memory.write(address, length, static_cast<const uint8_t*>(from));
        } else {
            library.board.write(address, length, static_cast<const uint8_t*>(from));
        }
        return finish(library, op);
    });
}

MMD_API int aocl_mmd_copy(int handle, void* op, size_t length, int interface, size_t from,
                          size_t to) {
    return with(handle, [&](Library& library) {
        if (interface != MEMORY_INTERFACE || !reaches(interface, from, length) ||
            !reaches(interface, to, length))
            return REFUSED;
        std::vector<uint8_t> bytes(length);
        library.board.memory.read(from, length, bytes.data());
        library.board.memory.write(to, length, bytes.data());
        return finish(library, op);
    });
}

MMD_API int aocl_mmd_hostchannel_create(int handle, const char* name, size_t /*bytes*/,
                                        int is_from_host) {
    return with(handle, [&](const Library&) {
        const std::vector<ChannelSpec>& all = design().channels;
        const auto found = std::find_if(all.begin(), all.end(), [&](const ChannelSpec& spec) {
            return std::strcmp(spec.name, name) == 0 && spec.is_from_host == (is_from_host != 0);
        });
        return found == all.end() ? REFUSED : static_cast<int>(found - all.begin()) + 1;
    });
}

MMD_API int aocl_mmd_hostchannel_destroy(int handle, int channel) {
    return with(handle, [&](Library& library) {
        return find_channel(library, channel) == nullptr ? REFUSED : OK;
    });
}

// A blocking call spins on this without a yield, so time has to pass here.
MMD_API void* aocl_mmd_hostchannel_get_buffer(int handle, int channel, size_t* available,
                                              int* status) {
    void* buffer = nullptr;
    *available = 0;
    *status = with(handle, [&](Library& library) {
        Channel* found = find_channel(library, channel);
        if (found == nullptr) return REFUSED;
        for (unsigned cycle = 0; cycle < CYCLES_PER_TURN && found->is_blocked(); cycle++)
            library.board.tick();
        if (!found->is_blocked()) {
            buffer = found->buffer();
            *available = found->beat_bytes();
        }
        return OK;
    });
    return buffer;
}

MMD_API size_t aocl_mmd_hostchannel_ack_buffer(int handle, int channel, size_t bytes, int* status) {
    *status = with(handle, [&](Library& library) {
        Channel* found = find_channel(library, channel);
        if (found == nullptr || (bytes > 0 && found->is_blocked())) return REFUSED;
        if (bytes > 0) found->acknowledge();
        return OK;
    });
    return *status == OK ? bytes : 0;
}
