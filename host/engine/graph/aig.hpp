#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace hilt {

/// A node of an Aig, or its negation. The default is the constant false.
class Lit {
public:
    constexpr Lit() = default;
    static constexpr Lit constant(bool value) { return of(0) ^ value; }
    static constexpr Lit of(std::uint32_t node) { return from_code(node * 2); }
    static constexpr Lit from_code(std::uint32_t code) {
        Lit lit;
        lit.code_ = code;
        return lit;
    }

    [[nodiscard]] constexpr std::uint32_t code() const { return code_; }
    [[nodiscard]] constexpr std::uint32_t node() const { return code_ / 2; }
    [[nodiscard]] constexpr bool negated() const { return code_ % 2 != 0; }
    [[nodiscard]] constexpr bool is_constant() const { return node() == 0; }

    constexpr Lit operator!() const { return *this ^ true; }
    constexpr Lit operator^(bool negate) const { return from_code(code_ ^ (negate ? 1U : 0U)); }
    /// True where this has the given value.
    [[nodiscard]] constexpr Lit is(bool value) const { return *this ^ !value; }
    friend constexpr std::strong_ordering operator<=>(Lit, Lit) = default;

private:
    std::uint32_t code_ = 0;
};

inline constexpr Lit never = Lit::constant(false);
inline constexpr Lit always = Lit::constant(true);
/// No literal at all, for tables that are filled lazily.
inline constexpr Lit unset = Lit::from_code(0xffff'fffe);

/// Which bit of which register a latch is. It only guides the search: no result rests on it.
struct RegisterBit {
    std::uint32_t id = 0;  ///< From Aig::add_register(), or 0 for none.
    std::uint32_t bit = 0;
};

/// A sequential and-inverter graph. It only grows, gates come after their operands, and equal gates are shared.
class Aig {
public:
    enum class Kind : std::uint8_t { constant, input, latch, gate };
    struct Node {
        Kind kind = Kind::constant;
        std::uint32_t index = 0;  ///< Among the inputs, or among the latches.
        Lit left;
        Lit right;
    };
    struct Latch {
        Lit value;
        Lit next;
        bool initial = false;
        RegisterBit part_of;
    };

    Lit add_input();
    /// The latch holds its value until set_next() says otherwise.
    Lit add_latch(bool initial, RegisterBit part_of = {});
    std::uint32_t add_register() { return ++registers_; }
    void set_next(Lit latch, Lit next) { latches_[node(latch).index].next = next; }

    Lit both(Lit left, Lit right);
    Lit either(Lit left, Lit right) { return !both(!left, !right); }
    Lit differ(Lit left, Lit right);
    Lit choose(Lit select, Lit if_true, Lit if_false);
    Lit all(std::span<const Lit> operands);
    Lit any(std::span<const Lit> operands);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size()); }
    [[nodiscard]] const Node& node(Lit lit) const { return nodes_[lit.node()]; }
    [[nodiscard]] const std::vector<Lit>& inputs() const { return inputs_; }
    [[nodiscard]] const std::vector<Latch>& latches() const { return latches_; }

    enum class Reach : std::uint8_t { one_step, all_steps };
    /// Marks the nodes that the roots depend on, in this step or through latches in earlier ones too.
    [[nodiscard]] std::vector<bool> cone(std::span<const Lit> roots, Reach reach = Reach::all_steps) const;

private:
    std::uint32_t& slot(Lit left, Lit right);

    std::vector<Node> nodes_ = std::vector<Node>(1);
    std::vector<Lit> inputs_;
    std::vector<Latch> latches_;
    std::uint32_t registers_ = 0;
    std::vector<std::uint32_t> table_ = std::vector<std::uint32_t>(256);  ///< Open addressing; 0 is free.
};

}  // namespace hilt
