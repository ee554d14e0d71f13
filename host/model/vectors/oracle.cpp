#include "host/model/vectors/oracle.hpp"

#include <algorithm>
#include <utility>

#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

class StepwiseOracle final : public Oracle {
public:
    using Start = std::function<StepFunction(const std::string&)>;

    StepwiseOracle(std::size_t input_width, std::size_t output_width, const ModelClocks& clocks, Start start)
        : Oracle(input_width, output_width), at_power_up_(clocks), clocks_(clocks), start_(std::move(start)) {}
    StepwiseOracle(const Oracle& widths, const ModelClocks& clocks, Start start)
        : Oracle(widths), at_power_up_(clocks), clocks_(clocks), start_(std::move(start)) {}

    void answer(const Block& block, Answers& answers) override {
        answers.value.clear();
        answers.care.clear();
        answers.withheld.clear();
        const Masked nothing = Masked::unchecked(block.rows->output_width);
        for (const Block::Piece& piece : block.pieces) {
            if (piece.first_step == 0) {
                step_ = start_(block.rows->name(piece.test));
                clocks_.restart();
            }
            for (std::size_t at = piece.begin; at < piece.begin + piece.steps; ++at) {
                Bits inputs = bits_at(block.inputs, block.rows->input_width, at);
                const std::optional<StepClocks> clocks = clocks_.next(inputs.words());
                if (!clocks) answers.withheld.push_back(at);
                const auto [value, care] =
                    clocks ? step_({std::move(inputs), piece.first_step + at - piece.begin, *clocks}) : nothing;
                std::ranges::copy((value & care).words(), std::back_inserter(answers.value));
                std::ranges::copy(care.words(), std::back_inserter(answers.care));
            }
        }
    }

    [[nodiscard]] std::unique_ptr<Oracle> twin() const override {
        return std::make_unique<StepwiseOracle>(*this, at_power_up_, start_);
    }

private:
    const ModelClocks at_power_up_;  ///< For twins, which any thread may ask for.
    ModelClocks clocks_;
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

std::unique_ptr<Oracle> stepwise_oracle(const Interface& interface, std::optional<BetweenEdges> cycles,
                                        StepwiseOracle::Start start) {
    return std::make_unique<StepwiseOracle>(interface.input_width(), interface.output_width(),
                                            ModelClocks(interface, std::move(cycles)), std::move(start));
}

}  // namespace hilt
