#pragma once

#include <functional>
#include <memory>

#include "hil/core/block.hpp"
#include "host/model/vectors/oracle.hpp"

namespace hilt {

/// What an oracle expects in a block: a packed vector for each step, as in MaskedTrace.
struct Answers {
    std::vector<std::uint64_t> value;
    std::vector<std::uint64_t> care;
};

/// An oracle that needs no whole tests.
class BlockOracle : public Oracle {
public:
    /// Blocks come in order. It calls `meanwhile` once, while its own work is under way.
    virtual void answer(const Block& block, Answers& answers, const std::function<void()>& meanwhile) = 0;
    /// Another oracle with the same answers, which another thread may use.
    [[nodiscard]] virtual std::unique_ptr<BlockOracle> twin() const = 0;
};

/// Asks any oracle about blocks.
class Questioner {
public:
    /// The oracle must outlive it. If that is null, there are no answers.
    explicit Questioner(Oracle* oracle) : oracle_(oracle) {}

    /// As BlockOracle::answer().
    void ask(const Block& block, const std::function<void()>& meanwhile);
    [[nodiscard]] const Answers& answers() const { return answers_; }

private:
    Oracle* oracle_;
    Answers answers_;
    MaskedTrace whole_{Trace(), Trace()};  ///< Of the latest test, if the oracle takes no blocks.
};

}  // namespace hilt
