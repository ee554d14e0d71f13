#pragma once

// The library blocks of diagrams, as gates and latches.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/frontend/circuit/builder.hpp"

namespace hilt::circuit {

class Expansion;

struct Component {
    std::string symbol;
    std::string type_key;  ///< The parameter that names the type of its values, if it has one.
    Type default_type;
    std::vector<std::string> direct_pins;    ///< Those that an output may follow within a step.
    std::vector<std::string> stored_pins;    ///< Those that act from the next step on, and so may be feedback.
    std::vector<std::string> optional_pins;  ///< Of either kind.
    std::vector<std::string> outputs;
    std::size_t primary = 0;  ///< The output of a wire that names none.
    std::vector<NetId> (*expand)(Expansion&) = nullptr;
};

std::span<const Component> components();

/// One use of a component.
class Expansion {
public:
    /// Gives the net that is wired to a pin, if any.
    using Pins = std::function<std::optional<NetId>(const std::string&)>;

    Expansion(Builder& builder, Origin origin, Type type, std::size_t length, Pins pins);

    /// Makes the outputs. It reads only the direct pins.
    std::vector<NetId> open(const Component& component);
    /// Gives the latches their next values.
    void close();

    // What components are written with.
    [[nodiscard]] std::size_t length() const { return length_; }
    NetId pin(const std::string& name) { return *pins_(name); }
    /// A boolean pin, or one of the component's type. `otherwise` is for an optional one.
    NetId flag(const std::string& name, int otherwise = 0) { return typed_pin(name, boolean, otherwise); }
    NetId value(const std::string& name, int otherwise = 0) { return typed_pin(name, type_, otherwise); }
    NetId truth(bool holds) { return builder_.constant(boolean, holds ? 1 : 0, part("const")); }
    NetId number(int n) { return builder_.constant(type_, n, part("const")); }
    NetId free_input() { return builder_.input(boolean, part("input")); }
    NetId gate(Op op, std::vector<NetId> operands);
    /// `next` is called by close(), with the latch.
    NetId latch(std::string_view name, NetId init, std::function<NetId(NetId)> next);

private:
    [[nodiscard]] Origin part(std::string_view name) const;
    NetId typed_pin(const std::string& name, Type type, int otherwise);

    Builder& builder_;
    Origin origin_;
    Type type_;
    std::size_t length_;
    Pins pins_;
    std::vector<std::pair<NetId, std::function<NetId(NetId)>>> open_latches_;
};

}  // namespace hilt::circuit
