#pragma once

// Takes a netlist through steps in three values.

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "hil/core/clocking.hpp"
#include "host/model/design/design.hpp"
#include "host/model/design/partial_step.hpp"

namespace hilt::testing {

class Stepper {
public:
    Stepper(const Design& design, const Netlist& netlist)
        : interface_(design.interface),
          netlist_(netlist),
          clocking_(interface_),
          ticker_(clocking_),
          step_(netlist.aig, Certain::zero) {
        for (const Aig::Latch& latch : netlist.aig.latches()) state_.push_back(certain(latch.initial));
    }

    /// `words` names the one-bit inputs that are high, and the clocks that tick. Gives the outputs as sampled, with the
    /// first port on the left, and `x` for an unknown bit.
    std::string step(const std::string& words) {
        std::uint64_t inputs = 0;
        ClockSet ticks = 0;
        std::istringstream stream(words);
        for (std::string word; stream >> word;) {
            const auto clock = std::ranges::find(interface_.clocks, word, &Clock::name);
            const auto port = std::ranges::find(interface_.inputs, word, &Port::name);
            if (clock != interface_.clocks.end()) {
                ticks |= clock_bit(static_cast<std::size_t>(clock - interface_.clocks.begin()));
            } else if (port != interface_.inputs.end()) {
                inputs |= std::uint64_t{1} << port->offset;
            } else {
                return "no input " + word;
            }
        }
        if (!ticker_.set_rests(ticks, std::span(&inputs, 1))) return "no such tick";
        ticker_.advance(ticks);
        for (std::size_t i = 0; i < netlist_.input_width; ++i) step_.input(i) = certain(((inputs >> i) & 1U) != 0);
        state_ = step_.settle(state_);
        std::string text;
        for (const Port& port : interface_.outputs) {
            for (std::size_t i = port.width; i-- > 0;) text += digit(netlist_.outputs[port.offset + i]);
        }
        return text;
    }

    /// Several steps, with commas between them.
    std::string steps(const std::string& list) {
        std::string text;
        std::istringstream stream(list + ",");
        for (std::string words; std::getline(stream, words, ',');) text += (text.empty() ? "" : " ") + step(words);
        return text;
    }

    /// In the last step.
    [[nodiscard]] char digit(Lit lit) const {
        if (step_[lit] == Certain::any) return 'x';
        return step_[lit] == Certain::one ? '1' : '0';
    }

private:
    const Interface& interface_;
    const Netlist& netlist_;
    Clocking clocking_;
    Ticker ticker_;
    PartialStep<Certain> step_;
    std::vector<Certain> state_;
};

}  // namespace hilt::testing
