#pragma once

// From responses to verdicts, as the blocks go by. A test is held back from the first piece whose verdict hangs on
// unknown bits, since the solver and the model need all of its inputs to settle those.

#include <functional>
#include <optional>
#include <vector>

#include "host/model/vectors/traces.hpp"
#include "host/run/judge/bit_count.hpp"
#include "host/run/judge/expected.hpp"
#include "host/run/prediction/unknown_outputs.hpp"

namespace hilt {

/// How one test fared.
struct Judged {
    std::size_t test = 0;
    std::uint64_t steps = 0;
    bool has_finished = true;  ///< False if a device failed first.
    Verdict verdict;
    std::uint64_t compared_bits = 0;  ///< Of a device, with the simulation.
    bool matches_simulation = true;
    std::uint64_t uncompared_bits = 0;                       ///< As Expected::Compared::lost.
    std::pair<std::uint64_t, std::size_t> first_uncompared;  ///< The step and the bit.
    std::optional<std::uint64_t> sampled_from;  ///< The step from which the model got only a sample of unknown inputs.
    Resolution::Sources sources;                ///< Of the unknown bits that failed it.
    /// If it has failed: consecutive pieces that hold its first mismatch, each in a block of its own. They are all of
    /// the test, unless the judge can `recall`.
    std::vector<PlayedBlock> pieces;

    [[nodiscard]] bool has_failed() const { return verdict.mismatch_count != 0; }
};

class Judge {
public:
    /// The model, which may be null, is only asked through a twin. It and the design must outlive the judge.
    Judge(const Design& design, const Oracle* model, OracleKind oracle);

    /// Blocks come in order. False once `on_test` has been.
    bool take(const PlayedBlock& played);
    /// The output bits that an oracle has compared in some step.
    [[nodiscard]] Bits checked_outputs() const { return Bits::from_words(outputs.width(), checked_outputs_); }
    /// Whether any row has expected a value that can make a test pass.
    [[nodiscard]] bool has_seen_values() const { return values_seen_ != 0; }
    /// The twin of the model.
    Oracle& model();

    /// Receives each piece in order, once it is settled. It may be empty.
    std::function<void(const PlayedBlock& played, std::size_t piece)> on_piece;
    /// Receives each test after its last piece. False if it wants no more.
    std::function<bool(Judged& judged)> on_test;
    /// Gives the first steps of the current test, from what `on_piece` has received. Without it, a test that goes
    /// through several blocks is held back whole.
    std::function<Test(std::uint64_t steps)> recall;
    Bits outputs;                                     ///< Those that can fail a test. At first they are all.
    std::uint64_t work = UnknownOutputs::usual_work;  ///< That the solver may do for a test.

private:
    /// False, with nothing counted, if it `may_doubt` and must.
    bool compare(const PlayedBlock& played, std::size_t piece, bool may_doubt);
    void compare_device(std::size_t begin, std::size_t end, std::uint64_t& wrong);
    void list_faults(const PlayedBlock& played, std::size_t piece);
    void list_mismatches(Mismatch where, std::size_t at, bool is_recorded, bool is_open);
    void judge_held();
    [[nodiscard]] Test held_test() const;
    void ask_for_any_inputs(const Test& test);
    void ask_solver(const Test& test);

    const Design& design_;
    const Oracle* prototype_;
    std::unique_ptr<Oracle> model_;
    OracleKind oracle_;
    UnknownOutputs solver_;
    Expected expected_;
    std::vector<std::uint64_t> checked_outputs_;
    BitCount checked_;  ///< Of all pieces, so that it remembers its last word.
    std::uint64_t values_seen_ = 0;
    Judged judged_;
    bool is_plain_ = true;  ///< Of that, only the test, the steps and the checked bits have been set.
    std::vector<PlayedBlock> held_;
};

}  // namespace hilt
