#pragma once

#include <optional>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/engine/search/search.hpp"
#include "host/generate/reach/attempt.hpp"
#include "host/model/design/design.hpp"
#include "host/model/design/objectives.hpp"

namespace hilt {

struct Reached {
    /// Short, from power-up, for TestGraph::to_test(). Its last step meets the aim.
    std::optional<Sequence> way;
    Finding finding;  ///< If there is none.
    bool was_cut = false;
    bool needs_unknown = false;  ///< It can be met only through unknown bits, so more effort is of no use.
};

/// What the caller knows of where to search.
struct Guidance {
    std::vector<Sequence> leads;  ///< The search may go on from the states that these reach.
    Word landmarks;               ///< In the hardware. A state is worth keeping when one is first true.
    bool proves_opening = false;  ///< A proof must rule the aims out in the opening too, where their bits are known.
};

/// An aim is literals of the design's hardware that are to be true together, in a step after the opening. Finds a way
/// to each, or a proof, whose reason starts with `impossible` unless it needs an assumption.
std::vector<Reached> reach(const Design& design, const std::vector<Word>& aims, const std::string& impossible,
                           const SearchSettings& settings, const Guidance& guidance = {});

/// What the attempt makes of each aim. See Guidance for `proves_opening`.
std::vector<Retried> prove_aims(const Design& design, const std::vector<Word>& aims, const ProofAttempt& attempt,
                                bool proves_opening);

}  // namespace hilt
