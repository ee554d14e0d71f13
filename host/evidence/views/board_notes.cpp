#include "host/evidence/views/board_notes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/model/text/terminal.hpp"

namespace hilt {

std::string frequency_text(double hertz) {
    if (hertz >= 1e6) return fmt::format("{:.4g} MHz", hertz / 1e6);
    return hertz >= 1e3 ? fmt::format("{:.4g} kHz", hertz / 1e3) : fmt::format("{:.4g} Hz", hertz);
}

std::vector<Note> board_notes(const Report& report) {
    if (!report.board) return {};
    const BoardRun& board = *report.board;
    std::vector<Note> notes;
    notes.push_back({"board", fmt::format("{}{}{}, {}, {}", report.target.is_virtual ? "virtual " : "", board.name,
                                          board.serial.empty() ? "" : " " + board.serial,
                                          board.programmed ? "programmed" : "already held this design",
                                          counted(board.restarts, "restart"))});

    const auto unbroken = static_cast<std::size_t>(std::ranges::count(board.unbroken, true));
    notes.push_back(
        {"bursts", fmt::format("{} of {} ran unbroken at {}{}", unbroken, counted(report.tests.size(), "test"),
                               frequency_text(board.frequency), board.probes ? ", with probes in the design" : "")});

    std::string responses = fmt::format("matched it in {}", counted(board.compared_bits, "bit"));
    if (!board.matches_simulation) responses = "did not match it";
    notes.push_back(
        {"measured",
         fmt::format("coverage {} simulation, and the board's responses {}",
                     board.probes ? "was measured on the board; the tests also ran in" : "comes from", responses),
         !board.matches_simulation});
    if (board.damaged_frames != 0 || board.resent_bytes != 0) {
        notes.push_back(
            {"link",
             fmt::format("recovered from {}, and sent {} again", counted(board.damaged_frames, "damaged frame"),
                         counted(board.resent_bytes, "byte")),
             true});
    }
    return notes;
}

}  // namespace hilt
