// Each thread has a simulator, a netlist and a model of its own, and takes the next batch when it is free. Results are
// added in the order of the batches, so they do not depend on the number of threads.

#include "host/app/jobs/sweep.hpp"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"
#include "host/app/jobs/board_session.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/pipeline/batch.hpp"
#include "host/run/pipeline/bit_count.hpp"
#include "host/run/pipeline/playback.hpp"
#include "host/run/pipeline/scout.hpp"
#include "host/run/prediction/unknown_outputs.hpp"

namespace hilt {
namespace {

/// Whole lanes of tests, as long as a batch stays in the processor's cache or near it.
std::uint64_t batch_size_for(const TestSource& source) {
    constexpr std::uint64_t steps = 16'000;
    Test sample;
    source.fill(0, sample);
    const std::uint64_t tests = std::max<std::uint64_t>(steps / sample.steps() / Wide::lanes, 1) * Wide::lanes;
    return std::clamp<std::uint64_t>(LaneSimulator::full_steps / sample.steps(), 1, tests);
}

/// How some responses compare with the netlist and the model.
struct Tally {
    std::uint64_t tests = 0;
    std::uint64_t steps = 0;
    std::uint64_t unlike_netlist = 0;
    std::uint64_t unlike_model = 0;
    BitCount compared;
    BitCount checked;
    std::uint64_t doubtful = 0;  ///< Bits that the model expects, and three-valued simulation leaves unknown.
};

/// What a batch adds to the sweep beside its verdicts.
struct Yield {
    std::uint64_t end = 0;  ///< The number after its last test, be that legal or not.
    std::optional<std::uint64_t> first_legal;
    std::vector<Measured> evaluations;
    Bits checked_outputs;
    Tally tally;  ///< Of all its tests, if none needs a closer look.
};

/// What one thread works with.
struct Worker {
    Worker(const TestSource& source, const SweepSetup& setup, Criterion criterion, Target& own, Oracle* model)
        : batch(source, setup.design, setup.board != nullptr),
          forecast(setup.design, true),
          scout(setup.design, criterion, forecast),
          simulator(own),
          questioner(model) {}

    Batch batch;
    Forecaster forecast;
    Scout scout;
    Target& simulator;
    Questioner questioner;
    Played played;
};

class Sweep {
public:
    Sweep(const TestSource& source, const SweepSetup& setup)
        : source_(source),
          setup_(setup),
          criterion_(setup.criterion == Criterion::observable ? Criterion::masking : setup.criterion),
          words_(words_for(setup.design.interface.output_width())),
          batch_size_(batch_size_for(source)),
          counter_(setup.design.table.points, criterion_),
          unknown_outputs_(setup.design) {}

    Swept run() && {
        result_.checked_outputs = Bits(setup_.design.interface.output_width());
        auto& simulator = setup_.simulator;
        const auto* const model = dynamic_cast<const BlockOracle*>(setup_.model);
        const bool can_share = setup_.board == nullptr && (model != nullptr || setup_.model == nullptr);
        std::vector<std::shared_future<void>> others;
        // A model's process lives only as long as the thread that started it, so the caller's stays on this one.
        for (std::size_t i = 1; can_share && i < setup_.jobs && i * batch_size_ < source_.count(); ++i) {
            const std::shared_ptr<Target> twin = simulator.twin();
            if (!twin) break;
            others.push_back(in_background(
                setup_.jobs, [&, twin] { work(*twin, model == nullptr ? nullptr : model->twin().get()); }));
        }
        work(simulator, setup_.model);
        for (const auto& other : others) other.get();
        result_.totals.excluded = done_ - result_.totals.run;
        result_.totals.is_complete = done_ == source_.count();

        std::set<std::size_t> kept = counter_.witnesses();
        if (kept.empty() && first_legal_) kept.insert(*first_legal_);
        Batch one(source_, setup_.design, true);
        for (const std::uint64_t number : kept) {
            one.gather(number, number + 1);
            result_.to_measure.push_back(one.tests().at(0));
        }
        return std::move(result_);
    }

private:
    void work(Target& simulator, Oracle* model) {
        Worker worker(source_, setup_, criterion_, simulator, model);
        while (!has_ended_) {
            const std::uint64_t begin = next_.fetch_add(batch_size_);
            if (begin >= source_.count()) return;
            try {
                play(worker, begin);
            } catch (...) {
                // One thread would not have come this far if an earlier batch ends the sweep.
                const std::unique_lock lock = await_turn(begin);
                if (has_ended_.exchange(true)) return;
                turn_.notify_all();
                throw;
            }
        }
    }

    std::unique_lock<std::mutex> await_turn(std::uint64_t begin) {
        std::unique_lock lock(mutex_);
        turn_.wait(lock, [&] { return done_ >= begin || has_ended_; });
        return lock;
    }

    void play(Worker& worker, std::uint64_t begin) {
        Yield yield{.end = std::min(begin + batch_size_, source_.count())};
        worker.batch.gather(begin, yield.end);
        const Block& block = worker.batch.block();
        if (!block.pieces.empty()) {
            worker.questioner.ask(block, [&] {
                worker.forecast.run(block);
                if (setup_.board == nullptr) worker.simulator.play(block, nullptr, worker.played);
            });
            yield.first_legal = worker.batch.numbers().front();
            yield.evaluations = worker.scout.look(block, worker.batch.numbers());
        }
        for (const Block::Piece& piece : setup_.board == nullptr ? std::span(block.pieces) : std::span<Block::Piece>())
            compare(worker, piece, worker.played.outputs.data() + (piece.begin * words_), nullptr, yield.tally);

        yield.checked_outputs = modelled_outputs(worker);

        const Tally& all = yield.tally;
        const bool is_plain = setup_.board == nullptr && (all.unlike_netlist | all.unlike_model | all.doubtful) == 0;
        const std::unique_lock lock = is_plain ? std::unique_lock(mutex_) : await_turn(begin);
        if (has_ended_) return;
        if (!is_plain) {
            yield.tally = {};
            setup_.board == nullptr ? judge_each(worker) : play_on_board(worker);
        }
        waiting_.emplace(begin, std::move(yield));
        add_waiting();
        setup_.progress(fmt::format("running sequences: {} of {}", done_, source_.count()));
        turn_.notify_all();
    }

    void add_waiting() {
        while (!has_ended_ && !waiting_.empty() && waiting_.begin()->first <= done_) {
            const Yield yield = std::move(waiting_.extract(waiting_.begin()).mapped());
            has_ended_ =
                result_.failed.size() == most_failures || (setup_.board != nullptr && setup_.board->has_failed());
            if (!has_ended_) {
                done_ = yield.end;
                result_.checked_outputs = result_.checked_outputs | yield.checked_outputs;
            }
            if (!first_legal_) first_legal_ = yield.first_legal;
            for (const auto& [point, sighting, is_known] : yield.evaluations) {
                if (sighting.test < done_) counter_.add(point, sighting, is_known);
            }
            result_.totals.run += yield.tally.tests;
            result_.totals.steps += yield.tally.steps;
            result_.checked_bits += yield.tally.checked.total();
        }
    }

    /// The output bits that the model expects in some step of the batch.
    [[nodiscard]] Bits modelled_outputs(const Worker& worker) const {
        const Interface& interface = setup_.design.interface;
        std::vector<std::uint64_t> ever(words_);
        for (std::size_t word = 0; setup_.model != nullptr && word < words_; ++word) {
            const std::uint64_t* const care = worker.questioner.answers().care.data();
            std::uint64_t bits = 0;
            for (const Block::Piece& piece : worker.batch.block().pieces) {
                for (std::size_t step = interface.opening_steps(); step < piece.steps; ++step)
                    bits |= care[((piece.begin + step) * words_) + word];
            }
            ever[word] = bits;
        }
        return Bits::from_words(interface.output_width(), ever);
    }

    /// `comparable` is null but on a board.
    void compare(const Worker& worker, const Block::Piece& piece, const std::uint64_t* actual,
                 const std::uint64_t* comparable, Tally& tally) const {
        const std::uint64_t* const ones = worker.forecast.outputs(piece.begin);
        const std::uint64_t* const unknown = worker.forecast.unknown_outputs(piece.begin);
        const std::size_t words = piece.steps * words_;
        Tally own = tally;
        for (std::size_t i = 0; i < words; ++i) {
            const std::uint64_t reliable = comparable == nullptr ? ~unknown[i] : ~unknown[i] & comparable[i];
            own.unlike_netlist |= (ones[i] ^ actual[i]) & reliable;
            if (comparable != nullptr) own.compared.add(reliable);
        }
        const Answers& answers = worker.questioner.answers();
        for (std::size_t i = setup_.design.interface.opening_steps() * words_; setup_.model != nullptr && i < words;
             ++i) {
            const std::size_t at = (piece.begin * words_) + i;
            own.unlike_model |= (answers.value[at] ^ actual[i]) & answers.care[at] & ~unknown[i];
            own.checked.add(answers.care[at] & ~unknown[i]);
            own.doubtful |= answers.care[at] & unknown[i];
        }
        ++own.tests;
        own.steps += piece.steps;
        tally = own;
    }

    [[nodiscard]] Trace trace_of(const std::uint64_t* words, std::size_t steps) const {
        Trace trace(setup_.design.interface.output_width(), steps);
        std::copy_n(words, steps * words_, trace.words(0).data());
        return trace;
    }

    [[nodiscard]] MaskedTrace predicted(const Worker& worker, const Block::Piece& piece) const {
        const Trace empty(setup_.design.interface.output_width(), piece.steps);
        MaskedTrace trace{empty, empty};
        worker.forecast.copy_outputs(piece, trace);
        return trace;
    }

    /// Compares the bits that the model expects, and that three-valued simulation leaves unknown.
    void resolve(const Worker& worker, const Block::Piece& piece, const std::uint64_t* actual, Tally& tally) {
        const Answers& answers = worker.questioner.answers();
        const std::size_t first = piece.begin * words_;
        const std::size_t opening = setup_.design.interface.opening_steps() * words_;
        Trace asked(setup_.design.interface.output_width(), piece.steps);
        std::uint64_t* const bits = asked.words(0).data();
        for (std::size_t i = opening; i < piece.steps * words_; ++i)
            bits[i] = answers.care[first + i] & worker.forecast.unknown_outputs(piece.begin)[i];
        const Resolution resolution = unknown_outputs_.resolve(worker.batch.block().rows->test(piece.test), asked);
        const std::uint64_t* const known = resolution.known.words(0).data();
        for (std::size_t i = opening; i < piece.steps * words_; ++i) {
            tally.unlike_model |= bits[i] & (~known[i] | (answers.value[first + i] ^ actual[i]));
            tally.checked.add(known[i]);
        }
    }

    void judge_each(const Worker& worker) {
        for (const Block::Piece& piece : worker.batch.block().pieces)
            judge(worker, piece, worker.played.outputs.data() + (piece.begin * words_), nullptr);
    }

    void play_on_board(const Worker& worker) {
        const Block& block = worker.batch.block();
        // A board is restarted only for the sake of outputs that a test checks, so it must be told which those are.
        std::vector<Test> checked;
        for (const Block::Piece& piece : block.pieces) {
            const auto part = [&](const std::vector<std::uint64_t>& words) {
                return trace_of(words.data() + (piece.begin * words_), piece.steps);
            };
            const Answers& answers = worker.questioner.answers();
            MaskedTrace wanted = setup_.model != nullptr ? MaskedTrace{part(answers.value), part(answers.care)}
                                                         : predicted(worker, piece);
            for (std::uint64_t step = 0; step < setup_.design.interface.opening_steps(); ++step)
                wanted.care.set(step, Bits(wanted.care.width()));
            checked.push_back(with_expected(block.rows->test(piece.test), wanted));
        }
        setup_.board->play(checked, [&](std::size_t index, const Trace& actual, const Trace& comparable) {
            if (actual.steps() != block.pieces[index].steps)
                throw std::logic_error("a response is not as long as its test");
            judge(worker, block.pieces[index], actual.words(0).data(), &comparable);
        });
    }

    void judge(const Worker& worker, const Block::Piece& piece, const std::uint64_t* actual, const Trace* comparable) {
        if (result_.failed.size() == most_failures) return;
        Tally tally;
        compare(worker, piece, actual, comparable == nullptr ? nullptr : comparable->words(0).data(), tally);
        if (tally.doubtful != 0) resolve(worker, piece, actual, tally);
        done_ = worker.batch.numbers()[piece.test] + 1;
        ++result_.totals.run;
        result_.totals.steps += piece.steps;
        if ((tally.unlike_netlist | tally.unlike_model) != 0) {
            const Test test = worker.batch.block().rows->test(piece.test);
            Trace response = trace_of(actual, piece.steps);
            if (setup_.board == nullptr) check_response(setup_.design, test, predicted(worker, piece), response);
            result_.failed.push_back({test, std::move(response), comparable != nullptr ? *comparable : Trace()});
            return;
        }
        result_.checked_bits += tally.checked.total();
        result_.compared_bits += tally.compared.total();
    }

    const TestSource& source_;
    const SweepSetup& setup_;
    Criterion criterion_;
    std::size_t words_;  ///< Of the outputs.
    std::uint64_t batch_size_;
    std::atomic<std::uint64_t> next_ = 0;
    std::atomic<bool> has_ended_ = false;

    std::mutex mutex_;  ///< Guards all that follows.
    std::condition_variable turn_;
    std::map<std::uint64_t, Yield> waiting_;  ///< By first number: batches that have overtaken another.
    std::uint64_t done_ = 0;
    Counter counter_;
    std::optional<std::uint64_t> first_legal_;
    UnknownOutputs unknown_outputs_;
    Swept result_;
};

}  // namespace

Swept sweep(const TestSource& source, const SweepSetup& setup) {
    return Sweep(source, setup).run();
}

void for_each_legal(const TestSource& source, const Design& design, const std::function<void(const Test&)>& visit) {
    Batch batch(source, design, true);
    for (std::uint64_t begin = 0; begin < source.count(); begin += lane_count) {
        batch.gather(begin, std::min(begin + lane_count, source.count()));
        std::ranges::for_each(batch.tests(), visit);
    }
}

Swept keep_all(const TestSource& source, const Design& design) {
    Swept swept;
    for_each_legal(source, design,
                   [&](const Test& test) { swept.totals.steps += swept.to_measure.emplace_back(test).steps(); });
    swept.totals.run = swept.to_measure.size();
    swept.totals.excluded = source.count() - swept.totals.run;
    return swept;
}

}  // namespace hilt
