#include "host/run/targets/board_runner.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "hil/board/block_player.hpp"
#include "hil/board/unpack.hpp"
#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "host/model/text/terminal.hpp"
#include "host/run/targets/board_image.hpp"
#include "host/run/targets/inheritance.hpp"

namespace hilt {
namespace {

class FpgaRunner : public BoardRunner {
public:
    FpgaRunner(const Design& design, BoardOptions options, std::size_t jobs, Tell progress, Tell note)
        : design_(design),
          options_(std::move(options)),
          progress_(std::move(progress)),
          note_(std::move(note)),
          board_(load_board(options_.name)),
          device_(choose_device(board_, options_.serial)),
          image_(in_background(jobs, [this] {
              BoardImage image = plan_board_image(design_, board_, options_);
              image.built = build_bitstream(image.plan, options_);
              return image;
          })) {}

    [[nodiscard]] TargetInfo info() const override { return {"board", device_.is_virtual, options_.probes}; }
    [[nodiscard]] std::unique_ptr<Target> twin() const override { return nullptr; }
    void check_build() const override { throw_if_failed(image_); }

    void keep_unbroken(bool is_listed) override {
        is_listed_ = is_listed;
        owes_note_ = owes_note_ || is_listed;
    }

    [[nodiscard]] std::vector<Diagnostic> warnings() const override {
        const std::optional<Image>& built = image_.get().built;
        return built ? built->warnings : std::vector<Diagnostic>();
    }

    [[nodiscard]] BoardRun record() const override {
        BoardRun run = run_;
        run.damaged_frames += connection_ ? connection_->statistics().damaged_frames : 0;
        run.resent_bytes += connection_ ? connection_->statistics().resent_bytes : 0;
        return run;
    }

    void connect() override {
        if (connection_) return;
        progress_("building the bitstream");
        const BoardImage& image = image_.get();
        // It may have been plugged in again.
        if (!run_.name.empty()) device_ = choose_device(board_, options_.serial);
        connection_ = std::make_unique<Connection>(board_setup(device_, image, options_, progress_));
        is_at_power_up_ = connection_->opened_fresh();
        open_player();
        run_.name = board_.name;
        run_.serial = device_.address.serial;
        run_.image = image.plan.id;
        run_.frequency = image.plan.frequency;
        run_.baud = board_.usb.baud;
        run_.probes = options_.probes;
        run_.programmed = run_.programmed || connection_->was_programmed();
        run_.failure.reset();
        if (const fs::path& file = connection_->setup().bitstream; !file.empty()) run_.bitstream = sha256_of_file(file);
        if (image.built) run_.highest_frequency = image.built->design_fmax;
    }

    void play(const Block& block, const RecordLayout* layout, Played& played) override {
        if (layout != nullptr && !options_.probes) throw std::logic_error("this target has no probes");
        played = {};
        if (block.pieces.empty()) return;
        const bool goes_on = block.pieces.front().first_step != 0;
        if (goes_on && !connection_) {
            played.failure = run_.failure;
            return;
        }
        // The player may be far into a test that was given up.
        if (!goes_on && is_within_test_) disconnect();
        connect();

        std::optional<Inheritance>& inheritance = inheritances_.at(layout != nullptr ? 1 : 0);
        if (!inheritance) inheritance.emplace(design_, layout != nullptr);
        std::vector<bool> restarts = inheritance->take(block, played);
        if (std::exchange(is_at_power_up_, false)) restarts.front() = false;
        if (std::exchange(owes_note_, false)) announce(block, restarts);
        is_within_test_ = !block.pieces.back().ends_test;
        try {
            play_pieces(block, restarts, layout, played);
        } catch (const Error& error) {
            played.failure = run_.failure = error.diagnostic();
            disconnect();
        }
    }

private:
    void open_player() {
        const ImagePlan& plan = connection_->setup().plan;
        player_ = std::make_unique<BlockPlayer>(connection_->stream(), plan.output_width + plan.probe_width, plan.mark);
    }

    void disconnect() {
        run_ = record();
        player_.reset();
        connection_.reset();
        is_within_test_ = false;
    }

    void announce(const Block& block, const std::vector<bool>& restarts) const {
        const bool is_all = is_listed_ && block.pieces.back().test == block.rows->parts.back().test;
        note_(fmt::format("{}{} will need {} of the FPGA", is_all ? "" : "the first ",
                          counted(block.pieces.size(), "test"),
                          counted(static_cast<std::size_t>(std::ranges::count(restarts, true)), "restart")));
    }

    void play_pieces(const Block& block, const std::vector<bool>& restarts, const RecordLayout* layout,
                     Played& played) {
        const BoardImage& image = image_.get();
        const ProbeLayout probes = image.probes.value_or(ProbeLayout());
        const auto keep = [&](const Block::Piece& piece, std::span<const std::uint64_t> responses, bool unbroken) {
            unpack_responses(piece, responses, image.plan, probes, layout, played);
            if (is_listed_ && piece.ends_test) run_.unbroken.push_back(unbroken);
        };
        for (std::size_t first = 0, end = 1; first < restarts.size(); first = end++) {
            if (restarts[first]) {
                connection_->restart();
                ++run_.restarts;
                open_player();
            }
            while (end < restarts.size() && !restarts[end]) ++end;
            player_->play(block, std::span(block.pieces).subspan(first, end - first), keep);
        }
    }

    const Design& design_;
    BoardOptions options_;
    Tell progress_;
    Tell note_;
    Board board_;
    UsbDevice device_;
    std::shared_future<BoardImage> image_;
    std::array<std::optional<Inheritance>, 2> inheritances_;  ///< Without the probes, and with them.
    std::unique_ptr<Connection> connection_;
    std::unique_ptr<BlockPlayer> player_;
    BoardRun run_;  ///< But for the faults that the present connection has repaired.
    bool is_at_power_up_ = false;
    bool is_within_test_ = false;
    bool is_listed_ = false;
    bool owes_note_ = true;
};

}  // namespace

std::unique_ptr<BoardRunner> open_board(const Design& design, BoardOptions options, std::size_t jobs, Tell progress,
                                        Tell note) {
    return std::make_unique<FpgaRunner>(design, std::move(options), jobs, std::move(progress), std::move(note));
}

}  // namespace hilt
