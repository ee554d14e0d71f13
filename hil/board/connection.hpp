#pragma once

// A board that holds a certain image, and a byte stream to it.

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "hil/bitstream/flash_backup.hpp"
#include "hil/bitstream/image.hpp"
#include "hil/link/stream.hpp"
#include "hil/player/codec.hpp"
#include "hil/usb/usb.hpp"

namespace hilt {

/// An image, and the board that is to run it.
struct BoardSetup {
    UsbDevice device;
    ImagePlan plan;
    fs::path bitstream;       ///< May be empty if the board is never to be programmed.
    bool may_program = true;  ///< Otherwise a board that holds something else is refused.
    std::function<void(std::string_view)> progress = [](std::string_view) {};
    /// The user built the bitstream. An image's id covers its sources only, so a board that gives the right one may
    /// still hold other bytes, and is programmed if it may be.
    bool is_users_bitstream = false;
    Announce announce = [](std::string_view) {};  ///< Learns where a flash was saved, before that is overwritten.
};

class Connection {
public:
    /// Programs the board, unless it holds the image already. Throws a tool error unless it does in the end.
    explicit Connection(BoardSetup setup);

    [[nodiscard]] const BoardSetup& setup() const { return setup_; }
    [[nodiscard]] Stream& stream() { return *stream_; }
    [[nodiscard]] bool was_programmed() const { return programmed_; }
    /// Whether the design was at power-up when the stream was opened.
    [[nodiscard]] bool opened_fresh() const { return fresh_; }
    /// Over all the streams so far.
    [[nodiscard]] LinkStatistics statistics() const;

    /// Brings the design back to power-up, and opens a new stream.
    void restart();

private:
    void load_firmware();
    std::optional<Identity> identify(Deadline::Seconds patience);
    [[nodiscard]] bool is_ours(const std::optional<Identity>& identity) const;
    void confirm(std::string_view after);
    void close();

    BoardSetup setup_;
    std::unique_ptr<ByteLink> link_;
    std::optional<Stream> stream_;
    LinkStatistics earlier_;
    bool programmed_ = false;
    bool fresh_ = false;
};

}  // namespace hilt
