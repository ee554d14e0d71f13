#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "hil/bitstream/board.hpp"
#include "sim/virtual_board/faults.hpp"
#include "sim/virtual_board/model/bridge.hpp"

namespace hilt::emulator {

struct BoardOptions {
    LogicLoader loader;
    Faults faults;
    std::uint64_t seed = 0;
    std::string serial = "VIRTUAL1";
    Bytes flash;                ///< What the flash holds at power-up.
    UsbLink usb;                ///< Its kind chooses the USB chip.
    std::string name = "FTDI";  ///< The product string that a real board's FTDI chip would have.
};

/// A USB chip, a flash and an iCE40, wired together. The FPGA runs on a thread of its own, in board time.
class VirtualBoard final : public DeviceModel {
public:
    explicit VirtualBoard(const BoardOptions& options);
    ~VirtualBoard() override;

    [[nodiscard]] Identity identity() const override;
    [[nodiscard]] std::uint64_t connection() const override;
    void reset_port() override;
    std::optional<Bytes> control(const Setup& setup) override;
    void submit(Transfer transfer) override;
    void cancel(std::uint64_t id) override;
    std::vector<Transfer> collect(Deadline::Seconds wait) override;

    /// Stops the FPGA for good, and any compile for it.
    void power_off();
    [[nodiscard]] Statistics statistics() const;
    [[nodiscard]] bool configured() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    [[nodiscard]] Lock enter() const;
    void start(Transfer transfer);
    void finish(Transfer transfer);
    void run();
    void follow_configuration();
    void finish_loading();
    [[nodiscard]] bool has_work() const;
    void run_slice(Lock& lock);
    void advance_chip();
    [[nodiscard]] double real_time() const;

    LogicLoader loader_;
    std::vector<std::uint64_t> flipped_steps_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

    mutable std::mutex turnstile_;  ///< Held while waiting for the next, so that a busy FPGA lets the host in.
    mutable std::mutex mutex_;
    std::condition_variable host_acted_;
    std::condition_variable transfer_finished_;
    ConfigPort port_;
    std::unique_ptr<Bridge> bridge_;
    FaultInjector injector_;
    Statistics statistics_;
    std::vector<Transfer> finished_;
    /// The transfers for which calls of `control` wait. Their ids count down, and a transport's up.
    std::map<std::uint64_t, std::optional<Transfer>> awaited_;
    std::uint64_t last_awaited_ = 0;
    double time_ = 0;  ///< Board time, in seconds.
    std::atomic<bool> stopping_ = false;

    // Only the board's thread uses these.
    double last_activity_ = 0;
    double last_progress_ = 0;
    double first_step_ = 0;
    std::unique_ptr<Logic> logic_;
    std::future<std::unique_ptr<Logic>> loading_;

    std::thread thread_;
};

}  // namespace hilt::emulator
