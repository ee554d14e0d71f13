#pragma once

#include <cstring>
#include <memory>
#include <random>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "hil/core/clocking.hpp"
#include "hil/player/codec.hpp"
#include "tests/hil/player/stand_in.hpp"
#include "tests/hil/player/variants.hpp"

namespace hilt::testing {

/// The share of link clocks in which each stream may move.
struct Pace {
    double in = 1;
    double out = 1;
};

/// A Verilated player between two byte streams and a stand-in design. Every clock is checked against the timing rules.
template <typename Layout>
class Bench {
public:
    static constexpr Variant variant = Layout::variant;

    explicit Bench(unsigned seed) : random_(seed), design_(variant.output_bits) {
        // Whatever has no initial value starts at random.
        context_.randReset(2);
        context_.randSeed(static_cast<int>(seed));
        player_ = std::make_unique<typename Layout::Model>(&context_);
        player_->clk_i = player_->launch_clk_i = player_->restart_i = player_->in_valid_i = player_->out_ready_i = 0;
        player_->rst_i = 1;
        player_->eval();
        for (int i = 0; i < 4; ++i) clock({.in = 0, .out = 0});
        player_->rst_i = 0;
    }

    /// Opens a session, and reads the identity.
    Identity restart() {
        player_->restart_i = 1;
        clock({});
        player_->restart_i = 0;
        pending_.clear();
        sent_ = 0;
        received_.clear();
        // The step under way may be cut short, but no other may start.
        clock({});
        in_step_ = false;
        phase_ = 0;
        const Bytes bytes = exchange({}, {.out = 0.5});
        REQUIRE(bytes.size() == identity_size);
        return parse_identity(bytes);
    }

    /// Sends bytes, and returns all that the player answers before it says that it has nothing left to do.
    Bytes exchange(const Bytes& bytes, Pace pace) {
        send(bytes);
        do clock(pace);
        while (sent_ < pending_.size() || player_->busy_o);
        const std::size_t answered = received_.size();
        const std::size_t steps = edges_.size();
        run(20 + 2 * variant.divider, {});
        REQUIRE(received_.size() == answered);
        REQUIRE(edges_.size() == steps);
        return std::exchange(received_, {});
    }

    void send(const Bytes& bytes) { pending_.insert(pending_.end(), bytes.begin(), bytes.end()); }

    void run(std::uint64_t clocks, Pace pace) {
        for (; clocks > 0; --clocks) clock(pace);
    }

    [[nodiscard]] Bits inputs() const {
        std::vector<std::uint64_t> words(words_for(variant.input_bits));
        std::memcpy(words.data(), &player_->inputs_o, sizeof player_->inputs_o);
        return Bits::from_words(variant.input_bits, words);
    }
    [[nodiscard]] const StandIn& design() const { return design_; }
    /// The link clock of each rising edge that the design has had.
    [[nodiscard]] const std::vector<std::uint64_t>& edges() const { return edges_; }

private:
    static void rule(bool holds, const char* what) {
        if (!holds) FAIL("broken rule: " << what);
    }

    /// What the pins have just done must be the next phase of a step.
    void expect_phase(StepPhase::Kind kind, bool level) {
        const StepPhase next = clocking_.phases()[phase_++ % clocking_.phases().size()];
        rule(kind == next.kind && level == next.level, "a step has the phases of Clocking");
    }

    bool chance(double share) { return static_cast<double>(random_() >> 40) < share * (1 << 24); }

    void clock(Pace pace) {
        auto& player = *player_;
        rule(++now_ < 20'000'000, "the player finishes");
        player.in_valid_i = sent_ < pending_.size() && chance(pace.in);
        player.in_data_i = player.in_valid_i ? pending_[sent_] : static_cast<std::uint8_t>(random_());
        player.out_ready_i = chance(pace.out);
        // The outputs are right only for the edge that must sample them.
        const bool due = in_step_ && now_ == launched_at_ + variant.divider - 1;
        const Bits outputs = due ? design_.outputs(inputs_) : random_bits(variant.output_bits, random_);
        std::memcpy(static_cast<void*>(&player.outputs_i), outputs.words().data(), sizeof player.outputs_i);
        const auto ticks = static_cast<std::uint8_t>(random_() % (1U << variant.clocks));
        player.ticks_i = ticks;
        player.clk_i = 0;
        player.eval();

        if (player.in_valid_i && player.in_ready_o) ++sent_;
        if (player.out_valid_o && player.out_ready_i) received_.push_back(player.out_data_o);
        const bool design_was = player.edge_o;
        const bool launch_was = player.launch_clk_o;
        const Bits fed = feed();
        player.clk_i = 1;
        player.eval();
        player.launch_clk_i = player.launch_clk_o;
        player.eval();

        rule(player.design_clk_o == (player.edge_o ? ticks : 0), "just the clocks that tick rise, all at the edge");
        if (feed() != fed) fed_at_ = now_;
        if (due) expect_phase(StepPhase::Kind::sample, design_was);
        if (player.edge_o != design_was)
            expect_phase(design_was ? StepPhase::Kind::release : StepPhase::Kind::edge, !design_was);
        if (player.launch_clk_o && !launch_was) {
            expect_phase(StepPhase::Kind::apply, player.edge_o);
            rule(!in_step_, "each step has an edge");
            rule(!player.edge_o, "the design clock is low at a launch");
            rule(fed_at_ < now_, "the launch register's feed stands still at a launch");
            in_step_ = true;
            launched_at_ = now_;
            inputs_ = inputs();
        }
        rule(inputs() == inputs_, "the inputs change only at a launch");
        if (player.edge_o && !design_was) {
            rule(due, "the design clock rises DIVIDER - 1 link clocks after a launch, and at no other time");
            in_step_ = false;
            design_.edge(inputs_);
            edges_.push_back(now_);
        }
    }

    [[nodiscard]] Bits feed() const {
        const auto& record = player_->rootp->hilt_player__DOT__stepper__DOT__inputs_d;
        std::vector<std::uint64_t> words(words_for(8 * sizeof record));
        std::memcpy(words.data(), &record, sizeof record);
        return Bits::from_words(variant.input_bits, words);
    }

    VerilatedContext context_;
    std::unique_ptr<typename Layout::Model> player_;
    std::mt19937_64 random_;
    StandIn design_;
    Bytes pending_;
    std::size_t sent_ = 0;
    Bytes received_;
    std::uint64_t now_ = 0;
    std::uint64_t launched_at_ = 0;
    std::uint64_t fed_at_ = 0;
    bool in_step_ = false;
    Clocking clocking_;
    std::size_t phase_ = 0;
    Bits inputs_{variant.input_bits, variant.idle_inputs};
    std::vector<std::uint64_t> edges_;
};

}  // namespace hilt::testing
