#pragma once

// What a design can do between clock edges, and so how much a step of its hardware must allow for.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "host/frontend/synthesis/wiring.hpp"

namespace hilt {

class Asynchrony {
public:
    /// `clock` is its bit among the wiring's inputs. The wiring must outlive it.
    Asynchrony(const Wiring& wiring, std::optional<std::size_t> clock);

    /// Latches and registers with one enable or asynchronous control, as indices into the wiring's storage.
    struct Group {
        std::vector<std::size_t> bits;
        bool can_glitch = false;  ///< The control reads registers, which need not all change at one instant.
    };
    std::vector<Group> groups;
    std::vector<std::size_t> data_loads;  ///< The flip-flops whose asynchronous control loads no constant.
    /// So many changes of the inputs between two edges lead to every state that any number of them leads to.
    std::size_t moves = 0;
    /// There is no such number, or it is large. A step must then be able to leave out its edge.
    bool needs_pauses = false;
    bool has_clock_as_data = false;

    [[nodiscard]] bool reads_clock(Lit lit) const { return from_clock_[lit.node()]; }
    /// While registers change, the bit has its old value or its new one, and changes at most once.
    [[nodiscard]] bool is_steady(const Storage& bit) const;
    /// The storage whose values the roots read, without any that they read only through other storage.
    [[nodiscard]] std::vector<std::size_t> bits_behind(Word roots) const;

private:
    void find_groups(std::optional<std::size_t> clock);
    /// Marks all that the sources reach within a step.
    [[nodiscard]] std::vector<bool> spread(const Word& sources) const;

    const Wiring& wiring_;
    std::vector<std::vector<std::uint32_t>> readers_;
    std::map<std::uint32_t, std::size_t> bits_;  ///< By the node of their value.
    std::vector<bool> from_clock_;
    std::vector<bool> from_storage_;
    std::vector<bool> from_inputs_;
};

}  // namespace hilt
