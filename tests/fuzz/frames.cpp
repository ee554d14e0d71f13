// The bytes from a board: first as they are, then cut into frames with right checks, which get as far as the windows.

#include <algorithm>

#include "hil/link/framing.hpp"
#include "hil/link/windows.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hilt::fuzz {
namespace {

std::vector<Bytes> decode(std::span<const std::uint8_t> wire, std::size_t portion) {
    FrameDecoder decoder;
    std::vector<Bytes> found;
    for (std::size_t at = 0; at < wire.size(); at += portion) {
        for (auto rest = wire.subspan(at, std::min(portion, wire.size() - at)); !rest.empty();) {
            if (decoder.take(rest) == FrameDecoder::Found::frame)
                found.emplace_back(decoder.frame().begin(), decoder.frame().end());
        }
    }
    return found;
}

void hear_all(const std::vector<Bytes>& contents) {
    LinkStatistics statistics;
    std::optional<SendWindow> out;
    std::optional<ReceiveWindow> in;
    Bytes received;
    for (const Bytes& content : contents) {
        const std::optional<BoardFrame> frame = parse_board_frame(content);
        if (!frame) continue;
        if (!out) {
            out.emplace(*frame, statistics);
            in.emplace(*frame, statistics);
        }
        out->write(Bytes(content.back()));
        out->hear(*frame);
        in->hear(*frame, received);
        HostFrame answer;
        out->fill(answer);
        in->fill(answer);
        Bytes wire;
        append_frame(wire, answer);
    }
    require(received.size() == statistics.received_bytes, "each byte is received once");
}

}  // namespace

void frames(const std::string& bytes) {
    const Bytes input(bytes.begin(), bytes.end());
    require(decode(input, 3) == decode(input, input.size()), "frames do not depend on how the bytes arrive");

    std::vector<Bytes> contents;
    Bytes wire;
    for (std::span<const std::uint8_t> rest = input; !rest.empty();) {
        const auto content = rest.first(std::min<std::size_t>(rest.front() + 1, rest.size())).subspan(1);
        rest = rest.subspan(content.size() + 1);
        if (content.empty()) continue;
        contents.emplace_back(content.begin(), content.end());
        append_frame(wire, content, {});
    }
    require(decode(wire, 7) == contents, "frames arrive as they were sent");
    hear_all(contents);
}

}  // namespace hilt::fuzz
