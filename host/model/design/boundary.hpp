#pragma once

// What must stand around the top module for its inputs and outputs to be plain vectors. Its instance is called `dut`.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hilt {

/// What the name of the instance or variable that stands for a port begins with.
inline constexpr std::string_view outer_prefix = "hilt__port_";

struct Binding {
    std::string port;  ///< As Verilog.
    std::string value;
};

/// An instance of an interface, or an array of them, for a port of the top module.
struct OuterInterface {
    std::string code;  ///< As its instantiation begins, up to the connections.
    std::size_t count = 1;
    std::vector<Binding> connections;
};

/// The key of the probes in one of those instances, counted over all ports.
constexpr std::uint64_t interface_key(std::size_t index) {
    return (index + 1) * 0x9fb2'1c65'1e98'df25;
}

/// An `inout` of the top module or of a black box. It stands for three of the design's inputs and outputs.
struct Pad {
    std::string name;
    std::string port;  ///< As Verilog, if it is a port of the top module itself.
    std::size_t width = 1;
    std::string net;  ///< What the names of its wires begin with.
};

/// A variable that the user states to start at 0, and that the source leaves `x`.
struct Preset {
    std::string name;
    std::string code;                         ///< Its hierarchical name. Empty if a testbench cannot set it.
    std::vector<std::pair<int, int>> ranges;  ///< For a memory: the least and the greatest index of each dimension.
};

struct Boundary {
    /// Where an input goes or an output comes from, if that is not simply the port of its name.
    struct Link {
        std::vector<std::string> nets;  ///< Verilog for each of its elements.
        bool is_in_black_box = false;
    };

    std::map<std::string, Link> links;   ///< By the name of the input or output.
    std::vector<std::string> variables;  ///< Declarations, without their semicolons.
    std::vector<OuterInterface> interfaces;
    std::vector<Binding> connections;  ///< Of the ports of the top module that take those.
    std::vector<Pad> pads;
    std::vector<Preset> presets;
    std::string resolution;  ///< Verilog that works out each tri-state net from its drivers.

    [[nodiscard]] bool has_pad_without_port() const {
        return std::ranges::any_of(pads, [](const Pad& pad) { return pad.port.empty(); });
    }
};

/// What -G sets: `NAME=VALUE`, or `OWNER.NAME=VALUE` for a parameter of an interface port.
struct GivenParameter {
    std::string owner;
    std::string name;
    std::string value;
};

inline GivenParameter split_parameter(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const std::size_t dot = assignment.rfind('.', equals);
    const std::size_t start = dot == std::string::npos ? 0 : dot + 1;
    return {assignment.substr(0, start == 0 ? 0 : dot), assignment.substr(start, equals - start),
            assignment.substr(equals + 1)};
}

}  // namespace hilt
