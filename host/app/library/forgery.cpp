#include "host/app/library/forgery.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "host/app/library/target_state.hpp"
#include "host/engine/graph/random.hpp"

namespace hilt::v1 {
namespace {

/// Makes up the outputs of both responses of one case. Some lie near the values that the case has, since a random one
/// would seldom equal another.
class ResponseForger {
public:
    ResponseForger(const Violation& real, Random& random)
        : real_(real),
          interface_(interface_of(Access::state(Access::state(real.source).target).design)),
          random_(random),
          odds_(random.any_scale(16)) {
        if (random.one_in(3)) common_ = number();
    }

    /// It keeps the inputs, and the bits that are unknown.
    Response forged(const Response& response) {
        auto state = Access::state(response);
        for (std::uint64_t step = 0; step < state.outputs.value.steps(); ++step) {
            Bits outputs = state.outputs.value.at(step);
            for (const hilt::Port& port : interface_.outputs) {
                if (random_.one_in(odds_)) outputs.assign(port.offset, value(port.width));
            }
            state.outputs.value.set(step, outputs & state.outputs.care.at(step));
        }
        return Access::make<Response>(std::move(state));
    }

private:
    /// 0, all ones, or what some port has in some step.
    Bits number() {
        const auto& state = Access::state(random_.one_in(2) ? real_.source : real_.follow_up);
        const bool is_input = random_.one_in(2);
        const std::vector<hilt::Port>& ports = is_input ? interface_.inputs : interface_.outputs;
        if (ports.empty() || random_.one_in(4))
            return random_.one_in(2) ? Bits(1) : Bits::ones(interface_.output_width());
        const hilt::Port& port = random_.pick(ports);
        const Bits all = is_input ? random_.pick(state.spelled.test.rows).inputs
                                  : state.outputs.value.at(random_.below(state.outputs.value.steps()));
        return all.slice(port.offset, port.width);
    }

    Bits value(std::size_t width) {
        std::vector<std::uint64_t> words;
        if (common_ || random_.one_in(2)) {
            const Bits near = common_ ? *common_ : number();
            words.assign(near.words().begin(), near.words().end());
            words.resize(words_for(width));
            if (!common_) words.front() += random_.below(3) - 1;
        }
        while (words.size() < words_for(width)) words.push_back(random_.word());
        return Bits::from_words(width, words);
    }

    const Violation& real_;
    const Interface& interface_;
    Random& random_;
    std::uint64_t odds_;          ///< Against an output's being changed.
    std::optional<Bits> common_;  ///< The value of all that are.
};

}  // namespace

bool can_be_violated(const Relation& relation, std::span<const Violation> cases) {
    constexpr std::size_t fewest_tries = 100;
    constexpr std::size_t most_tries = 20'000;
    constexpr std::uint64_t most_steps = 10'000'000;
    Random random(1);
    std::uint64_t steps = 0;
    for (std::size_t tried = 0; tried < fewest_tries || (tried < most_tries && steps < most_steps); ++tried) {
        const Violation& real = random.pick(cases);
        steps += real.source.test().steps() + real.follow_up.test().steps();
        ResponseForger forger(real, random);
        const Response source = random.one_in(3) ? real.source : forger.forged(real.source);
        const Response follow_up = random.one_in(3) ? real.follow_up : forger.forged(real.follow_up);
        try {
            if (!relation.holds(source, follow_up)) return true;
        } catch (const std::exception&) {
            // Outputs that no design would give may lead it where it was never meant to go.
            continue;
        }
    }
    return false;
}

}  // namespace hilt::v1
