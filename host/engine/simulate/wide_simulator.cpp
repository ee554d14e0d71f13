#include "host/engine/simulate/wide_simulator.hpp"

#include <algorithm>
#include <array>

#include "host/engine/simulate/simulator.hpp"

namespace hilt {

WideSimulator::WideSimulator(const Aig& aig, std::span<const Lit> roots, std::size_t input_width)
    : program_(aig, roots, Wide::lanes / 64),
      initial_(initial_state(aig)),
      input_width_(input_width),
      slots_(program_.slots) {
    restart();
}

void WideSimulator::restart() {
    for (std::size_t i = 0; i < program_.latches.size(); ++i)
        slots_[program_.first_latch + i].words.fill(initial_[program_.latches[i]] ? ~std::uint64_t{0} : 0);
}

void WideSimulator::set_states(std::span<const Bits* const> states) {
    const std::vector<std::uint32_t>& latches = program_.latches;
    for (std::size_t i = 0; i < latches.size();) {
        const std::size_t word = latches[i] / 64;
        std::array<Wide, 64> rows;
        for (std::size_t lane = 0; lane < states.size(); ++lane)
            rows[lane % 64].words[lane / 64] = states[lane]->words()[word];
        transpose(rows);
        for (; i < latches.size() && latches[i] / 64 == word; ++i)
            slots_[program_.first_latch + i] = rows[latches[i] % 64];
    }
}

Bits WideSimulator::state(std::size_t lane) const {
    std::vector<std::uint64_t> words(initial_.words().size());
    const Wide* slot = slots_.data() + program_.first_latch;
    for (const std::uint32_t latch : program_.latches)
        words[latch / 64] |= ((slot++->words[lane / 64] >> (lane % 64)) & 1U) << (latch % 64);
    return Bits::from_words(initial_.width(), words);
}

void WideSimulator::set_inputs(const std::uint64_t* row, std::size_t stride) {
    std::array<Wide, 64> rows;
    for (std::size_t first = 0; first < input_width_; first += 64, ++row) {
        for (std::size_t lane = 0; lane < Wide::lanes; ++lane) rows[lane % 64].words[lane / 64] = row[lane * stride];
        transpose(rows);
        std::copy_n(rows.begin(), std::min<std::size_t>(64, input_width_ - first), &slots_[1 + first]);
    }
}

}  // namespace hilt
