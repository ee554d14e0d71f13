#pragma once

// A circuit as a flat list of typed nets. The builder makes one; the emitter and the interpreter read it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"

namespace hilt::circuit {

/// A boolean, which is one unsigned bit, or an integer of 8, 16, 32 or 64 bits.
struct Type {
    unsigned width = 1;
    bool is_signed = false;

    friend std::strong_ordering operator<=>(const Type&, const Type&) = default;
};

inline constexpr Type boolean;

/// "bool", "int8", "uint64" and so on.
std::string to_text(Type type);
/// The reverse.
std::optional<Type> type_named(std::string_view name);

enum class Op : std::uint8_t {
    input,
    constant,
    latch,  ///< Its operand in step 0, and then what `next` was in the step before.
    wire,   ///< Its operand under another name.
    negation,
    conjunction,
    disjunction,
    exclusion,
    iff,
    implies,
    ite,
    eq,
    neq,
    lt,
    leq,
    gt,
    geq,
    add,
    sub,
    mul,
    div,
    mod,
    minus,
    cast,
};

/// As diagrams spell it.
std::string_view to_text(Op op);

/// Whether a decision is walked back through this operator.
constexpr bool is_logic(Op op) {
    return op >= Op::wire && op <= Op::ite;
}

constexpr bool is_comparison(Op op) {
    return op >= Op::eq && op <= Op::geq;
}

/// An index into Circuit::nets.
using NetId = std::uint32_t;

/// Where a part of a circuit came from.
struct Origin {
    std::string name;  ///< The user's, after those of its sub-circuits. It may be empty.
    std::string kind;  ///< "and", "latch" or "mk_ton", say.
    Place place;
    std::optional<std::int64_t> block;  ///< Its id in a diagram.

    /// For results: its name, or else its kind and id.
    [[nodiscard]] std::string title() const;
    /// For messages: its kind, and its name or id.
    [[nodiscard]] std::string label() const;
};

struct Net {
    Op op = Op::input;
    Type type;
    std::vector<NetId> operands;  ///< All of them earlier nets.
    std::uint64_t value = 0;      ///< A constant's bits.
    std::optional<NetId> next;    ///< A latch's.
    Origin origin;
    bool in_component = false;  ///< Decisions do not look behind it.
};

/// A net that the circuit shows, or says something of.
struct Sink {
    enum class Role : std::uint8_t { output, assertion, target, assumption };

    Role role = Role::output;
    NetId net = 0;
    Origin origin;
};

struct Decision {
    NetId net = 0;
    std::vector<NetId> stops;  ///< Conditions, whatever is behind them.
    std::uint64_t start = 0;   ///< The first step that counts.
    Origin origin;
};

struct Circuit {
    std::string name;
    std::vector<Net> nets;
    std::vector<Sink> sinks;
    std::vector<Decision> decisions;

    /// In the order of their ports.
    [[nodiscard]] std::vector<NetId> nets_of(Op op) const;
    /// Whether it has a latch, and so a clock and a reset.
    [[nodiscard]] bool has_state() const { return !nets_of(Op::latch).empty(); }
    /// The first net behind this one that is not a plain wire.
    [[nodiscard]] NetId driver(NetId net) const;
};

/// The most nets in a circuit, with its sub-circuits and components expanded.
inline constexpr std::size_t most_nets = 100'000;

}  // namespace hilt::circuit
