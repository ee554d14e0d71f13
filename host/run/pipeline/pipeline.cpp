#include "host/run/pipeline/pipeline.hpp"

#include <thread>

#include "host/run/pipeline/cross_check.hpp"
#include "host/run/pipeline/feed.hpp"

namespace hilt {
namespace {

/// The block with all that will be checked in it as its expected values.
Block with_all_checks(const PlayedBlock& played, bool reads_all) {
    Block block = played.block;
    const std::size_t words = played.output_words();
    block.expected.resize(block.steps * words);
    block.care.resize(block.steps * words);
    const Bits all = Bits::ones(block.rows->output_width);
    for (std::size_t piece = 0; piece < block.pieces.size(); ++piece) {
        played.for_each_stretch(piece, [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
            for (std::size_t i = begin * words; i < end * words; ++i) {
                const std::uint64_t known = all.words()[i % words] & ~played.predicted.unknown_outputs[i];
                if (!is_open || label.origin == Origin::recorded) block.care[i] &= known;
                if (is_open && reads_all) block.care[i] |= known;
                if (is_open && !played.modelled.care.empty()) block.care[i] |= played.modelled.care[i];
                block.expected[i] = played.simulated.outputs[i] & block.care[i];
            }
        });
    }
    return block;
}

class Run {
public:
    Run(const Design& design, const Simulators& simulators, Predictor& predictor, Source& source, const Plan& plan,
        std::size_t jobs)
        : design_(design),
          plan_(plan),
          layout_(predictor.layout()),
          // What a device has played cannot be taken back, so it must not get ahead of the judge.
          threads_(plan.device != nullptr ? 1 : jobs),
          feed_(turns_, source, design.interface, predictor.block_steps(), threads_),
          netlist_(turns_, predictor, [&] { return std::make_unique<Predictor>(design, plan.probes != Probes::none); }),
          responder_(turns_, simulators.responder(), [&] { return simulators.responder().twin(); }),
          recorder_(turns_, plan),
          judge_(turns_, plan) {
        if (simulators.judged && measures())
            measuring_.emplace(turns_, *simulators.measuring, [&] { return simulators.measuring->twin(); });
        if (plan.model != nullptr) model_.emplace(turns_, *plan.model, [&] { return plan.model->twin(); });
    }

    void run() {
        constexpr std::size_t worth_threads = 4096;
        std::vector<std::jthread> others;
        work([&](const Block& block) {
            while (block.steps >= worth_threads && others.size() + 1 < threads_)
                others.emplace_back([this] { work([](const Block&) {}); });
        });
        others.clear();
        if (turns_.error) std::rethrow_exception(turns_.error);
    }

private:
    [[nodiscard]] bool measures() const { return plan_.probes >= Probes::simulator; }

    void work(const std::function<void(const Block&)>& on_block) {
        PlayedBlock played;
        Turn turn;
        try {
            while (const std::optional<Turn> next = feed_.next(played.block)) {
                turn = *next;
                on_block(played.block);
                if (!carry(turn, played)) return;
            }
        } catch (...) {
            turns_.end_with(turn.index, std::current_exception());
        }
    }

    /// False if the run has ended.
    bool carry(const Turn& turn, PlayedBlock& played) {
        const Block& block = played.block;
        played.find_openings(design_.interface);
        if (!netlist_.pass(turn, [&](Predictor& netlist) { netlist.predict(block, played.predicted); })) return false;
        Played measured;
        if (measuring_ && !measuring_->pass(turn, [&](Target& target) { target.play(block, &layout_, measured); }))
            return false;
        const RecordLayout* const layout = measures() && !measuring_ ? &layout_ : nullptr;
        if (!responder_.pass(turn, [&](Target& target) { target.play(block, layout, played.simulated); })) return false;
        if (measuring_) {
            played.simulated.records = std::move(measured.records);
            played.simulated.loose = std::move(measured.loose);
        }
        if (model_ && !model_->pass(turn, [&](Oracle& model) { model.answer(block, played.modelled); })) return false;

        // The recorder's cross-check comes first, since a decision tells more of a fault than an output does.
        const auto record = [&](const Plan& plan) {
            if (plan.device != nullptr) play_on_device(played);
            if (plan.record) plan.record(played);
        };
        if (!recorder_.pass(turn, record)) return false;
        if (measuring_) check_outputs(design_, block, played.predicted, measured.outputs);
        check_outputs(design_, block, played.predicted, played.simulated.outputs);
        return judge_.pass(turn, [&](const Plan& plan) {
            if (plan.judge && !plan.judge(played)) turns_.end_with(turn.index, nullptr);
        });
    }

    void play_on_device(PlayedBlock& played) const {
        Played& on_device = played.on_device ? *played.on_device : played.on_device.emplace();
        on_device.steps = 0;
        Device& device = *plan_.device;
        if (device.failure) return;
        const RecordLayout* const layout = plan_.probes == Probes::device ? &layout_ : nullptr;
        device.target.play(with_all_checks(played, plan_.reads_all), layout, on_device);
        device.has_played = true;
        device.failure = on_device.failure;
    }

    const Design& design_;
    const Plan& plan_;
    const RecordLayout& layout_;
    std::size_t threads_;
    Turns turns_;
    Feed feed_;
    Stage<Predictor> netlist_;
    std::optional<Stage<Target>> measuring_;  ///< Present if the responder cannot measure.
    Stage<Target> responder_;
    std::optional<Stage<Oracle>> model_;
    Stage<const Plan> recorder_;
    Stage<const Plan> judge_;
};

}  // namespace

Predictor& Pipeline::predictor(bool has_probes) {
    std::optional<Predictor>& made = predictors_[has_probes ? 1 : 0];
    return made ? *made : made.emplace(design_, has_probes);
}

void Pipeline::run(Source& source, const Plan& plan) {
    Run(design_, simulators_, predictor(plan.probes != Probes::none), source, plan, jobs_).run();
}

}  // namespace hilt
