#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/frontend/circuit/circuit.hpp"

namespace hilt::circuit {

/// Holds every value of every type.
__extension__ using Number = __int128;

/// Builds a circuit, operands first, and checks each step. It throws an input error at the origin that it is given.
///
/// A number or an undefined value may come without a type, and takes that of whatever uses it. So does a choice
/// between such numbers, or arithmetic on them, which is exact.
class Builder {
public:
    explicit Builder(std::string name) { circuit_.name = std::move(name); }

    NetId input(Type type, Origin origin);
    NetId constant(std::optional<Type> type, Number value, Origin origin);
    /// A value that tests choose in each step: a further input, for each type that it is used with.
    NetId undefined(Origin origin);
    /// A wire, or any operator but a cast. `and`, `or`, `xor`, `add` and `mul` take two operands or more.
    NetId gate(Op op, std::vector<NetId> operands, Origin origin);
    NetId cast(Type type, NetId operand, Origin origin);
    NetId latch(Type type, NetId init, Origin origin);
    void set_next(NetId latch, NetId next);
    void sink(Sink::Role role, NetId net, Origin origin);
    void decision(Decision decision);
    /// Copies in a finished circuit, with `inputs` in place of its own. Returns its outputs.
    std::vector<Sink> instance(const Circuit& inner, const std::vector<NetId>& inputs, const Origin& origin);

    /// The net as one of this type. `user` and `port` say who needs that.
    NetId typed(NetId net, Type type, const Origin& user, std::string_view port);
    /// Decisions will not look behind the nets from `first` on.
    void seal_component(NetId first);
    Origin& origin_of(NetId net) { return circuit_.nets[net].origin; }

    [[nodiscard]] bool is_undefined(NetId net) const { return undefined_.contains(net); }
    [[nodiscard]] const Circuit& so_far() const { return circuit_; }
    /// The circuit. One with no decisions gets one for each boolean output and latch input that a gate drives.
    [[nodiscard]] Circuit finish() const;
    /// The boolean gates that feed nothing, unless it is a wire that feeds nothing.
    [[nodiscard]] std::vector<NetId> loose_gates() const;

private:
    struct Range {
        Number least = 0;
        Number most = 0;
    };

    NetId add(Net net);
    [[nodiscard]] bool has_type(NetId net) const { return !untyped_.contains(net) && !is_undefined(net); }
    [[nodiscard]] Range range_of(const Net& net) const;
    NetId untyped_gate(Net net, std::size_t first);

    Circuit circuit_;
    std::map<NetId, Range> untyped_;
    std::map<NetId, std::map<Type, NetId>> undefined_;  ///< The inputs that stand for each.
};

/// The names of an operator's `count` operands.
std::vector<std::string> ports_of(Op op, std::size_t count);

}  // namespace hilt::circuit
