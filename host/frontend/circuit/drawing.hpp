#pragma once

// A diagram file as it is written: blocks and wires that are each well formed, but may not fit together.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/frontend/circuit/components.hpp"
#include "host/frontend/circuit/diagram.hpp"

namespace hilt::circuit {

using BlockId = std::int64_t;

inline constexpr std::size_t longest_name = 1000;

struct Block {
    enum class Kind : std::uint8_t { input, constant, undefined, gate, latch, component, subsystem, sink };

    Kind kind = Kind::input;
    Origin origin;  ///< With its own name alone.
    std::optional<BlockId> parent;
    std::optional<Type> type;        ///< A cast's is that of its result.
    Op op = Op::wire;                ///< A gate's.
    std::vector<std::string> ports;  ///< Its inputs. Those of a sub-system and of its input blocks are not listed.
    Number value = 0;                ///< A constant's, or a shift register's length.
    const Component* component = nullptr;
    Sink::Role role = Sink::Role::output;
    bool is_shown = false;  ///< Its net is an output, without an output block.
};

struct Wire {
    BlockId from = 0;
    std::optional<std::size_t> from_port;
    BlockId to = 0;
    std::string port;
    Place place;
};

struct WantedDecision {
    BlockId block = 0;
    std::vector<BlockId> stops;
    std::uint64_t start = 0;
    Place place;
};

struct Drawing {
    std::map<BlockId, Block> blocks;
    std::vector<Wire> wires;
    std::vector<WantedDecision> decisions;
    Testgen testgen;
};

/// Throws an input error with its place.
Drawing read_drawing(const fs::path& path);

}  // namespace hilt::circuit
