#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "hil/core/interface.hpp"
#include "hil/core/test.hpp"
#include "host/run/oracle/model.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

/// A design with no clock and these ports, whose offsets are filled in.
inline Interface interface_with(std::vector<Port> inputs, std::vector<Port> outputs) {
    for (std::vector<Port>* ports : {&inputs, &outputs}) {
        std::size_t offset = 0;
        for (Port& port : *ports) port.offset = std::exchange(offset, offset + port.width);
    }
    return {.top = "top", .inputs = std::move(inputs), .outputs = std::move(outputs)};
}

/// The same with a clock, and with the first input as a reset.
inline Interface clocked(Interface interface, bool active_high = true) {
    interface.clocks = {{"clk"}};
    interface.resets = {{.name = interface.inputs.front().name, .active_high = active_high}};
    return interface;
}

/// A row that checks nothing, from one value for each input port.
inline Row row_of(const Interface& interface, const std::vector<std::uint64_t>& values, std::uint64_t repeat = 1) {
    Row row{Bits(interface.input_width()), Masked::unchecked(interface.output_width()), repeat};
    for (std::size_t i = 0; i < values.size(); ++i) {
        row.inputs.assign(interface.inputs[i].offset, Bits(interface.inputs[i].width, values[i]));
    }
    return row;
}

/// The part of a packed value that belongs to a port.
template <class Packed>
Packed part(const Packed& packed, const Port& port) {
    return packed.slice(port.offset, port.width);
}

/// A generator that gives the same numbers in every run.
inline std::mt19937_64 seeded(std::uint64_t seed) {
    return std::mt19937_64(seed);
}

inline Bits random_bits(std::mt19937_64& random, std::size_t width) {
    std::vector<std::uint64_t> words(words_for(width));
    for (std::uint64_t& word : words) word = random();
    return Bits::from_words(width, words);
}

/// Loads `source` as the file `model.cpp` of a workspace. The include of the header is its line 1.
inline std::unique_ptr<Oracle> load_source(const Workspace& workspace, const Interface& interface,
                                           const std::string& source) {
    return load_model({workspace.write("model.cpp", "#include \"hilt_model.hpp\"\n" + source)}, interface);
}

}  // namespace hilt::testing
