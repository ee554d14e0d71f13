#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <thread>

#include "host/app/jobs/jobs.hpp"
#include "host/evidence/exports/format.hpp"
#include "host/evidence/report/provenance.hpp"
#include "host/frontend/automata/given_words.hpp"
#include "host/frontend/automata/options.hpp"
#include "host/generate/classes/options.hpp"
#include "host/generate/conform/options.hpp"
#include "host/generate/neighborhood/options.hpp"
#include "host/generate/relations/options.hpp"
#include "host/model/design/emitted.hpp"
#include "host/model/design/objectives.hpp"
#include "host/run/targets/board_options.hpp"
#include "host/run/targets/simulator_kind.hpp"
#include "host/run/testbench/options.hpp"

namespace hilt::automata {
struct Loaded;
}
namespace hilt::circuit {
struct Loaded;
}

namespace hilt {

/// What the flags and hilt.toml say, together. Paths are absolute or relative to the current folder.
struct Project {
    DesignOptions design;
    std::optional<Emitted> emitted;                     ///< Set if the design is a circuit or an automaton,
    std::shared_ptr<const automata::Loaded> automaton;  ///< and so is one of these.
    std::shared_ptr<const circuit::Loaded> diagram;
    std::vector<std::int64_t> decisions;  ///< Blocks of the diagram, in place of those that it names.
    automata::ReadOptions reading;
    automata::GivenWords words;
    relations::Options relations;
    conform::Options conform;
    neighborhood::Question question;
    measure::Options measure;
    std::vector<fs::path> results;  ///< Earlier output folders, to merge or to go on from.
    fs::path requirements;
    fs::path waivers;
    std::set<std::string> renewals;  ///< The stamps that `hilt waive` may put in the place of stale ones.
    Shard shard;
    std::vector<std::pair<std::string, std::string>> settings;  ///< As in Provenance::options.
    bool influence = false;
    std::size_t vary_free = 0;
    bool kill = false;
    Criterion criterion = Criterion::masking;
    fs::path model;
    double model_timeout = 10;
    fs::path vectors;
    ClassOptions classes;
    std::optional<Assignment> classify;
    SimulatorKind simulator = SimulatorKind::verilator;
    bool on_board = false;
    BoardOptions board;
    double timeout = 60;
    std::uint64_t seed = 1;
    std::size_t jobs = std::max(1U, std::thread::hardware_concurrency());
    std::optional<double> fail_under;
    fs::path out = "hilt-out";
    std::set<ExportFormat> exports;
    fs::path output;  ///< Of `hilt emit`. Empty for standard output.
    bool prints_intrepyd = false;
    bool quiet = false;
};

/// What the jobs need of a project.
inline SessionOptions session_options(const Project& project) {
    return {.design = project.design,
            .emitted = project.emitted,
            .criterion = project.criterion,
            .model = project.model,
            .model_timeout = project.model_timeout,
            .jobs = project.jobs,
            .simulator = project.simulator,
            .board = project.on_board ? std::optional(project.board) : std::nullopt,
            .shard = project.shard};
}

}  // namespace hilt
