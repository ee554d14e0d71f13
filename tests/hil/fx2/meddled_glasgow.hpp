#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "hil/core/error.hpp"
#include "sim/virtual_board/model/virtual_board.hpp"
#include "tests/sim/fx2/echo_logic.hpp"

namespace hilt::testing {

/// A virtual Glasgow whose FPGA echoes, behind a cable that can tell the host something else. Set the hooks before it
/// is plugged in.
class MeddledGlasgow final : public emulator::DeviceModel {
public:
    explicit MeddledGlasgow(const std::string& serial = "ONE", const std::vector<std::string>& faults = {})
        : board({.loader = [this](const Bytes& bitstream, const auto&...) { return load(bitstream); },
                 .faults = emulator::parse_faults(faults),
                 .serial = serial,
                 .usb = {.kind = LinkKind::fx2}}) {}

    [[nodiscard]] emulator::Identity identity() const override {
        emulator::Identity identity = board.identity();
        if (edit_identity) edit_identity(identity);
        return identity;
    }
    [[nodiscard]] std::uint64_t connection() const override {
        const std::uint64_t connection = board.connection();
        return stays_away && connection > 1 ? 0 : connection;
    }
    std::optional<Bytes> control(const emulator::Setup& setup) override { return board.control(setup); }
    void submit(emulator::Transfer transfer) override {
        if (transfer.setup) {
            const std::scoped_lock lock(mutex_);
            requests_.insert(transfer.setup->request);
            if (edit_request) edit_request(*transfer.setup);
        }
        board.submit(std::move(transfer));
    }
    void cancel(std::uint64_t id) override { board.cancel(id); }
    std::vector<emulator::Transfer> collect(Deadline::Seconds wait) override { return board.collect(wait); }

    /// The numbers of all the requests that programs have sent.
    [[nodiscard]] std::set<int> requests() const {
        const std::scoped_lock lock(mutex_);
        return requests_;
    }
    [[nodiscard]] Bytes programmed() const {
        const std::scoped_lock lock(mutex_);
        return programmed_;
    }

    std::function<void(emulator::Identity&)> edit_identity;
    std::function<void(emulator::Setup&)> edit_request;
    bool stays_away = false;  ///< Once it has left the bus.
    bool refuses_bitstreams = false;

private:
    std::unique_ptr<emulator::Logic> load(const Bytes& bitstream) {
        if (refuses_bitstreams) throw tool_error("not-configured"_name, "the test's FPGA takes no bitstream", "");
        const std::scoped_lock lock(mutex_);
        programmed_ = bitstream;
        return echo_logic();
    }

    mutable std::mutex mutex_;
    std::set<int> requests_;
    Bytes programmed_;

public:
    emulator::VirtualBoard board;  ///< Last, so that its threads end first.
};

}  // namespace hilt::testing
