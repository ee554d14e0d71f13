#include "host/app/jobs/board_session.hpp"

#include <utility>

#include <fmt/format.h>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "host/model/design/disagreement.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/targets/history.hpp"

namespace hilt {

BoardSession::BoardSession(const Design& design, const SessionOptions& options, Report& report)
    : design_(design),
      options_(options),
      board_options_(options.board.value()),
      report_(report),
      board_(load_board(board_options_.name)),
      device_(choose_device(board_, board_options_.serial)),
      image_(in_background(options.jobs, [this] {
          BoardImage image = plan_board_image(design_, board_, board_options_);
          image.built = build_bitstream(image.plan, board_options_);
          return image;
      })) {}

void BoardSession::check_build() const {
    throw_if_failed(image_);
}

void BoardSession::connect() {
    if (board_options_.probes && report_.equivalence != Equivalence::proved) {
        throw tool_error(
            "unproved-probes"_name,
            "the probes were not proved to leave the design unchanged, so its responses could not be judged",
            "leave out --probes");
    }
    options_.progress("building the bitstream");
    const BoardImage& image = image_.get();
    target_ = std::make_unique<BoardTarget>(board_setup(device_, image, board_options_, options_.progress),
                                            image.probes, [this](const Test& test) { return needs_power_up_(test); });
    report_.target = target_->info();
    BoardRun& run = report_.board.emplace(BoardRun{.name = board_.name,
                                                   .serial = device_.address.serial,
                                                   .image = image.plan.id,
                                                   .frequency = image.plan.frequency,
                                                   .baud = board_.usb.baud,
                                                   .probes = board_options_.probes,
                                                   .programmed = target_->connection().was_programmed()});
    if (const fs::path file = image.built ? image.built->bitstream : board_options_.bitstream; !file.empty())
        run.bitstream = sha256_of_file(file);
    if (image.built) {
        run.highest_frequency = image.built->design_fmax;
        report_.warnings.insert(report_.warnings.end(), image.built->warnings.begin(), image.built->warnings.end());
    }
}

void BoardSession::play(std::span<const Test> tests, const OnResponse& on_response, const Meter* meter) {
    if (has_failed() || tests.empty()) return;
    const bool measures = meter != nullptr && board_options_.probes;
    History history(design_, measures);
    std::vector<History::Dependence> dependence;
    dependence.reserve(tests.size());
    for (const Test& test : tests) dependence.push_back(history.of(test));
    needs_power_up_ = [&](const Test& test) {
        return dependence[static_cast<std::size_t>(&test - tests.data())].needs_power_up;
    };
    const bool is_first = !target_;
    if (is_first) connect();
    if (is_first || meter != nullptr) {
        options_.note(fmt::format("{}{} will need {} of the FPGA", meter == nullptr ? "the first " : "",
                                  counted(tests.size(), "test"), counted(target_->restarts_for(tests), "restart")));
    }

    Observer observer;
    if (measures) {
        Meter own = *meter;
        own.after_others = history.after_others(dependence);
        observer.on_step = std::move(own);
    }
    observer.on_response = [&](std::size_t index, const Trace& actual) {
        on_response(index, actual, dependence[index].independent);
    };
    BoardRun& run = *report_.board;
    try {
        target_->run(tests, observer);
    } catch (const Disagreement&) {
        throw;
    } catch (const Error& error) {
        run.failure = error.diagnostic();
    }
    if (meter != nullptr) run.unbroken = target_->unbroken();
    run.restarts = target_->restarts();
    const LinkStatistics link = target_->connection().statistics();
    run.damaged_frames = link.damaged_frames;
    run.resent_bytes = link.resent_bytes;
}

void BoardSession::run(std::vector<Simulated> simulated, Examiner& examiner, const Meter& meter) {
    const auto examine = [&](std::size_t index, const Trace& actual, const Trace& comparable) {
        options_.progress(fmt::format("running on the board: test {} of {}", index + 1, simulated.size()));
        auto [expectation, response] = std::move(simulated[index]);
        examiner.examine_board(std::move(expectation), std::move(response), comparable, actual);
    };
    play(report_.tests, examine, &meter);
}

}  // namespace hilt
