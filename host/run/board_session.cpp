#include "host/run/board_session.hpp"

#include <utility>

#include <fmt/format.h>

#include "hil/core/parallel.hpp"
#include "host/evidence/terminal.hpp"
#include "host/run/disagreement.hpp"
#include "host/run/history.hpp"

namespace hilt {

BoardSession::BoardSession(const Design& design, const SessionOptions& options)
    : design_(design),
      options_(options),
      board_options_(options.board.value()),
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

void BoardSession::run(Report& report, std::vector<Simulated> simulated, Examiner& examiner, const Meter& meter) {
    if (board_options_.probes && report.equivalence != Equivalence::proved) {
        throw tool_error(
            "the probes were not proved to leave the design unchanged, so its responses could not be judged",
            "leave out --probes");
    }
    const std::vector<Test>& tests = report.tests;
    History history(design_, board_options_.probes);
    std::vector<History::Dependence> dependence;
    dependence.reserve(tests.size());
    for (const Test& test : tests) dependence.push_back(history.of(test));

    options_.progress("building the bitstream");
    const BoardImage& image = image_.get();
    BoardTarget target(
        board_setup(device_, image, board_options_, options_.progress), image.probes,
        [&](const Test& test) { return dependence[static_cast<std::size_t>(&test - tests.data())].needs_power_up; });
    report.target = target.info();
    BoardRun& run = report.board.emplace(BoardRun{.name = board_.name,
                                                  .serial = device_.address.serial,
                                                  .image = image.plan.id,
                                                  .frequency = image.plan.frequency,
                                                  .baud = board_.usb.baud,
                                                  .probes = board_options_.probes,
                                                  .programmed = target.connection().was_programmed()});
    if (image.built) {
        run.highest_frequency = image.built->design_fmax;
        report.warnings.insert(report.warnings.end(), image.built->warnings.begin(), image.built->warnings.end());
    }
    options_.note(fmt::format("{} will need {} of the FPGA", counted(tests.size(), "test"),
                              counted(target.restarts_for(tests), "restart")));

    Observer observer;
    if (board_options_.probes) observer.on_step = meter;
    observer.on_response = [&](std::size_t index, const Trace& actual) {
        options_.progress(fmt::format("running on the board: test {} of {}", index + 1, tests.size()));
        auto [expectation, response] = std::move(simulated[index]);
        const Trace comparable = dependence[index].needs_power_up ? response.care : dependence[index].independent;
        examiner.examine_board(std::move(expectation), std::move(response), comparable, actual);
    };
    try {
        target.run(tests, observer);
    } catch (const Disagreement&) {
        throw;
    } catch (const Error& error) {
        run.failure = error.diagnostic();
    }
    run.unbroken = target.unbroken();
    run.restarts = target.restarts();
    const LinkStatistics link = target.connection().statistics();
    run.damaged_frames = link.damaged_frames;
    run.resent_bytes = link.resent_bytes;
}

}  // namespace hilt
