#pragma once

// The whole jobs that commands do: from sources to a report. They throw Error.

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include "host/evidence/report/report.hpp"
#include "host/frontend/automata/given_words.hpp"
#include "host/generate/classes/options.hpp"
#include "host/model/design/emitted.hpp"
#include "host/run/targets/board_options.hpp"
#include "host/run/targets/simulator_kind.hpp"

namespace hilt::automata {
struct Loaded;
}

namespace hilt {

struct SessionOptions {
    DesignOptions design;
    /// Set if the design is a circuit or an automaton. Its interpreter is the model, unless another is named.
    std::optional<Emitted> emitted;
    Criterion criterion = Criterion::masking;
    fs::path model;  ///< Empty for none.
    double model_timeout = 10;
    std::size_t jobs = 1;
    SimulatorKind simulator = SimulatorKind::verilator;
    std::optional<BoardOptions> board;  ///< The target, if it is not the simulator.
    Shard shard;
    /// Receives "phase" or "phase: detail".
    std::function<void(std::string_view)> progress = [](std::string_view) {};
    /// Receives a line that should stay on the screen.
    std::function<void(std::string_view)> note = [](std::string_view) {};
};

struct SearchLimits {
    std::uint64_t seed = 1;
    double timeout = 60;
    const std::atomic<bool>* interrupt = nullptr;  ///< Ends the search, but not the run.
    /// Is told when work begins, and ends, that heeds `interrupt`. At other times Ctrl-C should simply end the program.
    std::function<void(bool)> heeds_interrupt = [](bool) {};
};

/// Lasts as long as some work that heeds the interrupt.
class Interruptible {
public:
    /// The limits must outlive it.
    explicit Interruptible(const SearchLimits& limits) : limits_(limits) { limits_.heeds_interrupt(true); }
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;
    ~Interruptible() { limits_.heeds_interrupt(false); }

private:
    const SearchLimits& limits_;
};

/// Generates tests, runs them, and judges them. With `earlier` results, it aims only at what those leave open.
Report run_mcdc(const SessionOptions& options, const SearchLimits& limits, const Report* earlier = nullptr);

/// Runs and judges the tests in a file. A search of little effort, and of at most `timeout` seconds, then tells which
/// of their holes no test could close. Unless it `keeps_rows`, the report of a long file has them in a spool.
Report run_vectors(const SessionOptions& options, const fs::path& vectors, double timeout = SearchLimits().timeout,
                   bool keeps_rows = false);

/// Runs words on an automaton, as run_vectors() runs tests, and lists its responses.
Report run_words(const SessionOptions& options, const automata::Loaded& automaton, const automata::GivenWords& given,
                 double timeout);

/// Applies every class of inputs in every state, runs the sequences of classes, and judges them all.
Report run_classes(const SessionOptions& options, const ClassOptions& wanted, const SearchLimits& limits);

struct Classified {
    ClassResults results;  ///< With just the one class.
    std::size_t class_count = 0;
};

/// The class of a vector.
Classified classify(const SessionOptions& options, const ClassOptions& wanted, const Assignment& vector,
                    double timeout);

}  // namespace hilt
