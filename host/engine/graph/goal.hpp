#pragma once

#include <cstddef>
#include <cstdint>

#include "host/engine/graph/aig.hpp"

namespace hilt {

using GoalId = std::size_t;

/// Something to make true in some step, or to prove false in all.
struct Goal {
    Lit surely;    ///< True whatever the unknown bits are. A test must make this true.
    Lit possibly;  ///< True for the present values of the unknown inputs. A proof must rule this out.
};

enum class GoalStatus : std::uint8_t {
    open,
    reached,
    impossible_in_one_step,  ///< False in every state, reachable or not.
    impossible_by_induction,
    impossible_by_pdr,
    needs_unknown,  ///< It can happen, but never independently of unknown bits.
    dropped,        ///< No longer wanted.
};

constexpr bool is_impossible(GoalStatus status) {
    return status == GoalStatus::impossible_in_one_step || status == GoalStatus::impossible_by_induction ||
           status == GoalStatus::impossible_by_pdr;
}

}  // namespace hilt
