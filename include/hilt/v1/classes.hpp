#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <hilt/v1/test.hpp>

namespace hilt::v1 {

/// The equivalence classes of a design's inputs, under its propositions, representatives and assumptions.
class Classes {
public:
    explicit Classes(const Design& design);

    [[nodiscard]] std::size_t size() const;
    /// For each proposition in order: `T`, `F`, or `-` where it does not apply.
    [[nodiscard]] std::string truth(std::size_t index) const;
    /// Every input, as Test::step takes them.
    [[nodiscard]] std::vector<PortValue> representative(std::size_t index) const;

    /// Makes every sequence of `length` classes, one at a time; or with a `strength`, a covering array of them.
    void for_each_sequence(std::size_t length, const std::function<void(const Test&)>& visit,
                           std::size_t strength = 0) const;
    /// Every class in each of the design's states. A pair with neither a test nor a proof gets a warning.
    [[nodiscard]] std::vector<Test> state_tests() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace hilt::v1
