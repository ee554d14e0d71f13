#include "host/frontend/synthesis/refusals.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <string_view>

namespace hilt {
namespace {

struct KnownRefusal {
    std::string_view sign;       ///< Words of Yosys's message, or of the tree that it dumps as it gives up.
    std::string_view construct;  ///< Empty if the message says it well.
    std::string_view hint;
};

constexpr std::string_view reset_form =
    "give a block with an asynchronous reset the form 'if (RESET) ... else ...', with the reset tested alone";

constexpr std::array known_refusals = std::to_array<KnownRefusal>({
    {"asynchronous load", "", reset_form},
    {"event list", "", reset_form},
    {"blocking assignment", "",
     "use '=' alone in an initial block, and one of '=' and '<=' for each variable of any other"},
    {"stop condition is missing", "a loop for whose passes hilt finds no bound",
     "count to a constant, as in: for (int i = 0; i < MOST; i++) if (CONDITION) ..."},
    {"unroll limit", "a loop with so many passes", "count to a smaller constant, or load a memory with $readmemh"},
    {"during design initialization", "a first value that reads a signal",
     "make it a constant; for logic, declare a 'wire' or use 'assign'"},
    {"user-defined primitives", "a user-defined primitive", "write its table as a module with a 'casez'"},
    {"primitives of type", "", "write the switch as in: assign out = control ? in : 1'bz;"},
    {"system task 'next'", "an enumeration's 'next'", "add 1 and cast, or choose the next value with a 'case'"},
    {"system task 'prev'", "an enumeration's 'prev'", "subtract 1 and cast, or choose the value with a 'case'"},
    {"system task '$countbits'", "'$countbits'", "use $countones(VALUE) or $countones(~VALUE)"},
    {"system task '$", "", "compute it with operators or a function of your own, or put it inside `ifndef SYNTHESIS"},
    {"system task '", "this method of an array or enumeration", "compute it in a 'foreach' loop"},
    {"unknown system name", "", "put it inside `ifndef SYNTHESIS"},
    {"wildcard equality", "", "compare under a mask, as in: (a & mask) == (b & mask)"},
    {"direction 'ref'", "a 'ref' port", "make it an input or an output"},
    {"mixing of implicit and edge", "an event list with both edges and levels",
     "list only edges for a register, and write 'always @*' for logic"},
    {"unsupported language feature", "an 'inout' argument, or a statement that is not hardware",
     "split an 'inout' argument into an input and an output; put other code inside `ifndef SYNTHESIS"},
    {R"("kind": "NetAlias")", "'alias'", "drive one net from the other with 'assign'"},
    {R"(real",)", "arithmetic on a signal and a real number",
     "round the constant first, as in int'(RATE / 2), or scale it to a fixed-point number"},
});

const KnownRefusal* known_refusal(std::string_view text) {
    const auto* found = std::ranges::find_if(
        known_refusals, [&](const KnownRefusal& known) { return text.find(known.sign) != std::string_view::npos; });
    return found == known_refusals.end() ? nullptr : found;
}

Error refusal(const Place& place, const KnownRefusal* known, const std::string& message) {
    const bool is_named = known != nullptr && !known->construct.empty();
    return input_error("cannot-synthesise"_name, place,
                       is_named ? "Yosys cannot synthesise " + std::string(known->construct)
                                : "Yosys cannot synthesise this: " + message,
                       known != nullptr ? std::string(known->hint)
                                        : "hilt tests synthesisable code; put the rest inside `ifndef SYNTHESIS");
}

}  // namespace

Error synthesis_error(const SourceSet& sources, const std::string& output) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t marker = line.find(": error: ");
        if (marker == std::string::npos) continue;
        const std::string message = line.substr(marker + 9);
        return refusal(sources.trace(line), known_refusal(message), message);
    }
    if (const std::size_t source = output.find("\nSource line "); source != std::string::npos) {
        if (const KnownRefusal* known = known_refusal(std::string_view(output).substr(0, source)))
            return refusal(sources.trace(output.substr(source)), known, "");
    }
    return {ExitStatus::tool_failed,
            {sources.trace(output), "Yosys failed on this design",
             "run 'hilt doctor'; if the tools are in order, try a smaller part of the design with --top",
             output.substr(0, 2000), "synthesis-failed"_name}};
}

}  // namespace hilt
