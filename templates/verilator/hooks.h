// What Verilator's run-time library and the patched model call in the shim.

#ifndef CRAGEN_HOOKS_H
#define CRAGEN_HOOKS_H

#include <string>
#include <type_traits>

int cragen_print(const char* format, ...);
#define VL_PRINTF cragen_print

void cragen_end_initial_blocks();

// Evaluates all combinational logic once more. cragen adds its definition to the model.
class Vmodel;
void cragen_rerun_logic(Vmodel& model);

// A don't-care holds the value of an X in the Verilog.
enum CragenKind : int { CRAGEN_FOUR_STATE, CRAGEN_TWO_STATE, CRAGEN_DONT_CARE };

// Called for each element of each variable as the model is made.
void cragen_add_variable(const char* path, void* storage, int bits, CragenKind kind);

// The request is the index of the source that contains the call, a colon, and the file name.
std::string cragen_find_memory_file(const std::string& request);

// The position of the file name among the arguments depends on the kind of array.
template <class Argument, class = std::enable_if_t<!std::is_same<Argument, std::string>::value>>
Argument& cragen_with_path(Argument& argument) { return argument; }
inline std::string cragen_with_path(const std::string& name) { return cragen_find_memory_file(name); }
#define CRAGEN_READ_MEMORY [](auto&&... arguments) { VL_READMEM_N(cragen_with_path(arguments)...); }

#endif
