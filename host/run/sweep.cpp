#include "host/run/sweep.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"
#include "host/oracle/judge.hpp"
#include "host/run/board_session.hpp"
#include "host/run/predictor.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t steps_per_batch = 20'000;

struct Batch {
    std::uint64_t end = 0;  ///< The number after its last test, be that legal or not.
    std::vector<Test> tests;
    std::vector<std::uint64_t> numbers;
    MaskedTrace predicted;  ///< Like `expected`, for all tests end to end.
    MaskedTrace expected;
};

/// Fills the batch with the legal tests among the numbers from `begin` up to `end`.
void gather(Batch& batch, const TestSource& source, Screen& screen, std::uint64_t begin, std::uint64_t end) {
    batch.end = end;
    batch.tests.resize(end - begin);
    for (std::uint64_t number = begin; number < end; ++number) source.fill(number, batch.tests[number - begin]);
    const std::vector<std::size_t> legal = screen.legal_rows(batch.tests);
    batch.numbers.clear();
    for (std::size_t i = 0; i < legal.size(); ++i) {
        if (legal[i] < source.needed_rows()) continue;
        batch.tests[i].rows.resize(legal[i]);
        if (i != batch.numbers.size()) std::swap(batch.tests[i], batch.tests[batch.numbers.size()]);
        batch.numbers.push_back(begin + i);
    }
    batch.tests.resize(batch.numbers.size());
}

MaskedTrace part_of(const MaskedTrace& whole, std::uint64_t first, std::uint64_t steps) {
    MaskedTrace part{Trace(whole.care.width()), Trace(whole.care.width())};
    for (std::uint64_t step = first; step < first + steps; ++step) {
        part.value.push_back(whole.value.at(step));
        part.care.push_back(whole.care.at(step));
    }
    return part;
}

class Sweep {
public:
    Sweep(const TestSource& source, const SweepSetup& setup)
        : source_(source), setup_(setup), screen_(setup.design, setup.criterion) {
        Test sample;
        source.fill(0, sample);
        batch_size_ = std::max<std::uint64_t>(steps_per_batch / sample.steps(), 1);
    }

    Swept run() && {
        // One batch is prepared while the other runs. The first is prepared here, since the model's process lives only
        // as long as the thread that started it.
        std::array<Batch, 2> batches;
        prepare(batches[0], 0);
        for (std::size_t turn = 0; !has_ended() && done_ < source_.count(); turn = 1 - turn) {
            const Batch& batch = batches[turn];
            const auto next = in_background(batch.tests.empty() ? 1 : setup_.jobs, [&] {
                if (batch.end < source_.count()) prepare(batches[1 - turn], batch.end);
            });
            setup_.progress(fmt::format("running sequences: {} of {}", done_, source_.count()));
            play(batch);
            if (!has_ended()) done_ = batch.end;
            next.get();
        }
        result_.totals.excluded = done_ - result_.totals.run;
        result_.totals.is_complete = done_ == source_.count();

        std::set<std::size_t> kept = screen_.witnesses();
        if (first_uncompared_) kept.insert(*first_uncompared_);
        if (kept.empty() && first_legal_) kept.insert(*first_legal_);
        for (const std::uint64_t number : kept) {
            gather(batches[0], source_, screen_, number, number + 1);
            result_.to_measure.push_back(batches[0].tests.at(0));
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] bool has_ended() const {
        return result_.failed.size() == most_failures || (setup_.board != nullptr && setup_.board->has_failed());
    }

    void prepare(Batch& batch, std::uint64_t begin) {
        gather(batch, source_, screen_, begin, std::min(begin + batch_size_, source_.count()));
        if (batch.tests.empty()) return;
        if (!first_legal_) first_legal_ = batch.numbers.front();
        batch.predicted = screen_.predict(batch.tests, batch.numbers);
        if (setup_.model != nullptr) batch.expected = setup_.model->expect_all(batch.tests);
    }

    void play(const Batch& batch) {
        std::uint64_t first = 0;
        const auto take = [&](std::size_t index, const Trace& actual, const Trace* comparable) {
            if (result_.failed.size() < most_failures) judge(batch, index, first, actual, comparable);
            first += actual.steps();
        };
        if (setup_.board == nullptr) {
            setup_.simulator.run(batch.tests, {.on_response = [&](std::size_t index, const Trace& actual) {
                                     take(index, actual, nullptr);
                                 }});
            return;
        }
        // A board is restarted only for the sake of outputs that a test checks, so it must be told which those are.
        std::vector<Test> checked;
        for (const Test& test : batch.tests) {
            MaskedTrace wanted =
                part_of(setup_.model != nullptr ? batch.expected : batch.predicted, first, test.steps());
            for (std::uint64_t step = 0; step < setup_.design.interface.opening_steps(); ++step)
                wanted.care.set(step, Bits(wanted.care.width()));
            checked.push_back(with_expected(test, wanted));
            first += test.steps();
        }
        first = 0;
        setup_.board->play(checked, [&](std::size_t index, const Trace& actual, const Trace& comparable) {
            take(index, actual, &comparable);
        });
    }

    void judge(const Batch& batch, std::size_t index, std::uint64_t first, const Trace& actual,
               const Trace* comparable) {
        const Test& test = batch.tests[index];
        if (actual.steps() != test.steps()) throw std::logic_error("a response is not as long as its test");
        std::uint64_t unlike_netlist = 0;
        std::uint64_t unlike_model = 0;
        std::uint64_t compared = 0;
        std::uint64_t checked = 0;
        std::uint64_t uncompared = 0;
        for (std::uint64_t step = 0; step < actual.steps(); ++step) {
            const bool is_checked = setup_.model != nullptr && step >= setup_.design.interface.opening_steps();
            const auto seen = actual.words(step);
            for (std::size_t i = 0; i < seen.size(); ++i) {
                const std::uint64_t known = batch.predicted.care.words(first + step)[i];
                const std::uint64_t reliable = comparable == nullptr ? known : known & comparable->words(step)[i];
                unlike_netlist |= (batch.predicted.value.words(first + step)[i] ^ seen[i]) & reliable;
                if (comparable != nullptr) compared += static_cast<std::uint64_t>(std::popcount(reliable));
                if (!is_checked) continue;
                const std::uint64_t care = batch.expected.care.words(first + step)[i];
                unlike_model |= (batch.expected.value.words(first + step)[i] ^ seen[i]) & care & known;
                checked += static_cast<std::uint64_t>(std::popcount(care & known));
                if ((care & ~known) != 0) uncompared += static_cast<std::uint64_t>(std::popcount(care & ~known));
            }
        }
        if (unlike_netlist != 0 && setup_.board == nullptr)
            check_response(setup_.design, test, part_of(batch.predicted, first, actual.steps()), actual);
        done_ = batch.numbers[index] + 1;
        ++result_.totals.run;
        result_.totals.steps += actual.steps();
        if ((unlike_netlist | unlike_model) != 0) {
            result_.failed.push_back({test, actual, comparable != nullptr ? *comparable : Trace()});
            return;
        }
        result_.checked_bits += checked;
        result_.compared_bits += compared;
        if (first_uncompared_) result_.uncompared_bits += uncompared;
        if (uncompared != 0 && !first_uncompared_) first_uncompared_ = batch.numbers[index];
    }

    const TestSource& source_;
    const SweepSetup& setup_;
    Screen screen_;
    std::uint64_t batch_size_ = 1;
    std::uint64_t done_ = 0;
    std::optional<std::uint64_t> first_legal_;
    std::optional<std::uint64_t> first_uncompared_;
    Swept result_;
};

}  // namespace

Swept sweep(const TestSource& source, const SweepSetup& setup) {
    return Sweep(source, setup).run();
}

void for_each_legal(const TestSource& source, const Design& design, const std::function<void(const Test&)>& visit) {
    Screen screen(design, Criterion::masking);
    for (Batch batch; batch.end < source.count();) {
        gather(batch, source, screen, batch.end, std::min(batch.end + lane_count, source.count()));
        std::ranges::for_each(batch.tests, visit);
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
