#include "host/model/vectors/oracle.hpp"

#include <algorithm>
#include <utility>

#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

class StepwiseOracle final : public Oracle {
public:
    using Start = std::function<StepFunction(const std::string&)>;

    StepwiseOracle(const Oracle& widths, Start start) : Oracle(widths), start_(std::move(start)) {}
    StepwiseOracle(const Interface& interface, Start start)
        : Oracle(interface.input_width(), interface.output_width()), start_(std::move(start)) {}

    void answer(const Block& block, Answers& answers) override {
        answers.value.clear();
        answers.care.clear();
        for (const Block::Piece& piece : block.pieces) {
            if (piece.first_step == 0) step_ = start_(block.rows->name(piece.test));
            for (std::size_t at = piece.begin; at < piece.begin + piece.steps; ++at) {
                const auto [value, care] = step_(bits_at(block.inputs, block.rows->input_width, at));
                std::ranges::copy((value & care).words(), std::back_inserter(answers.value));
                std::ranges::copy(care.words(), std::back_inserter(answers.care));
            }
        }
    }

    [[nodiscard]] std::unique_ptr<Oracle> twin() const override {
        return std::make_unique<StepwiseOracle>(*this, start_);
    }

private:
    Start start_;
    StepFunction step_;
};

}  // namespace

MaskedTrace Oracle::expect_all(std::span<const Test> tests) {
    constexpr std::size_t block_steps = 1U << 16U;
    std::uint64_t steps = 0;
    for (const Test& test : tests) steps += test.steps();
    MaskedTrace all{Trace(output_width_, steps), Trace(output_width_, steps)};
    Cutter cutter(tests, input_width_, output_width_, block_steps);
    Block block;
    Answers answers;
    for (std::uint64_t first = 0; first < steps && cutter.next(block); first += block.steps) {
        answer(block, answers);
        std::ranges::copy(answers.value, all.value.words(first).data());
        std::ranges::copy(answers.care, all.care.words(first).data());
    }
    return all;
}

std::unique_ptr<Oracle> stepwise_oracle(const Interface& interface, StepwiseOracle::Start start) {
    return std::make_unique<StepwiseOracle>(interface, std::move(start));
}

}  // namespace hilt
