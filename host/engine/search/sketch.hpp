#pragma once

// Synthesis leaves an `x` on the way to nearly every register, so nearly all logic has two rails, though a test hardly
// ever meets an unknown bit. A sketch is the same logic with one rail and simplified, which is several times smaller.
// It has a frontier of its own for the techniques to work on. What they reach there counts only once it has been
// played on the real graph, and a goal for which that fails is left to the search on that graph.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "host/engine/search/frontier.hpp"
#include "host/engine/simulate/stimulus.hpp"

namespace hilt {

class Sketch {
public:
    /// Of the real frontier's open goals and landmarks. That must be focused, and outlive it.
    Sketch(Frontier& real, const InputShape& shape, const Deadline& deadline);
    Sketch(const Sketch&) = delete;
    Sketch& operator=(const Sketch&) = delete;

    /// Its goals have the same ids as the real ones.
    [[nodiscard]] Frontier& frontier() { return *frontier_; }
    [[nodiscard]] const InputShape& shape() const { return shape_; }

    /// Takes over the real frontier's goals as they are now, and goes on from where it has come by other means.
    void catch_up(const Deadline& deadline);
    /// Plays the witnesses that are new on the real frontier, which must be focused. Those that the deadline
    /// leaves unplayed count as failed.
    void confirm(const Deadline& deadline);
    /// Whether many witnesses have failed.
    [[nodiscard]] bool misleads() const { return refused_.size() > 8 + (confirmed_ / 16); }
    /// Forgets all that it has found and refused. From now on its witnesses begin with these steps.
    void begin_with(Sequence steps);

private:
    Frontier& real_;
    Aig aig_;
    InputShape shape_;
    std::map<Lit, Lit> images_;  ///< Of goals.
    std::vector<Lit> landmarks_;
    std::optional<Frontier> frontier_;
    bool has_beginning_ = false;
    std::size_t confirmed_ = 0;
    std::set<GoalId> refused_;
    std::size_t known_states_ = 1;  ///< Those of the real frontier that it has gone through, or given.
};

}  // namespace hilt
