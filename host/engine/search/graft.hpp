#pragma once

// Many tests spend most of their steps on getting somewhere that another test already is. So the last steps of one are
// tried at the ends of the others. If they reach its last goals there too, they move, and it ends sooner or goes.

#include <cstdint>

#include "host/engine/graph/random.hpp"
#include "host/engine/search/suite.hpp"

namespace hilt {

/// A long test takes longer to cut than two short ones. So while cuts are to follow, a move must gain a fair share of
/// the steps that it moves.
enum class Grafts : std::uint8_t { worthwhile, any };

/// Makes the suite smaller, or leaves it as it is, in about `budget` work at most.
void graft(WorkingSuite& suite, Grafts which, std::uint64_t budget, Random& random);

/// Appends whole tests to others wherever they still work from there, if need be after steps that may lead back to
/// rest. The tests become fewer, and may have more steps.
void chain(WorkingSuite& suite, std::uint64_t budget, Random& random);

}  // namespace hilt
